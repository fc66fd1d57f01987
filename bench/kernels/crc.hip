KERNEL(256) crc(OUT(u32) out, IN(u8) bytes, u32 length) {
  u32 state = 0xffffffff;
  for (u32 i = 0; i < length; i++) {
    state ^= bytes[global_x * length + i];
    for (u32 bit = 0; bit < 8; bit++) state = (state & 1) == 1 ? (state >> 1) ^ 0xedb88320 : state >> 1;
  }
  out[global_x] = ~state;
}
