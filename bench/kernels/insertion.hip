KERNEL(256) insertion(OUT(u32) out, IN(u32) keys) {
  u32 sorted[8] = {};
  for (u32 i = 0; i < 8; i++) {
    u32 key = keys[global_x * 8 + i], at = i;
    while (at > 0 && sorted[at - 1] > key) {
      sorted[at] = sorted[at - 1];
      at--;
    }
    sorted[at] = key;
  }
  for (u32 i = 0; i < 8; i++) out[global_x * 8 + i] = sorted[i];
}
