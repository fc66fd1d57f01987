KERNEL(256) luma(OUT(u8) out, IN(u8) rgb) {
  for (u32 k = 0; k < 4; k++) {
    u32 at = global_x * 12 + k * 3;
    u32 weighted = 77 * rgb[at] + 150 * rgb[at + 1] + 29 * rgb[at + 2];
    out[global_x * 4 + k] = (weighted + 128) >> 8;
  }
}
