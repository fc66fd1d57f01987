KERNEL(256) swap_bytes(OUT(u32) words) {
  for (u32 k = 0; k < 4; k++) {
    u32 word = words[global_x * 4 + k];
    words[global_x * 4 + k] = word << 24 | (word & 0xff00) << 8 | ((word >> 8) & 0xff00) | word >> 24;
  }
}
