KERNEL(256) mix_audio(OUT(i16) track, IN(i16) other) {
  for (u32 k = 0; k < 8; k++) {
    u32 at = global_x * 8 + k;
    track[at] = min(max(track[at] + other[at], -32768), 32767);
  }
}
