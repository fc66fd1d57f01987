DEVICE u64 rotate(u64 x, u32 count) { return x >> count | x << (64 - count); }

KERNEL(256) sponge(OUT(u64) states, u32 rounds) {
  u64 state[5], old[5];
  for (u32 i = 0; i < 5; i++) state[i] = states[global_x * 5 + i];
  for (u32 round = 0; round < rounds; round++) {
    for (u32 i = 0; i < 5; i++) old[i] = state[i];
    for (u32 i = 0; i < 5; i++) {
      u64 x = old[i] ^ (~old[(i + 1) % 5] & old[(i + 2) % 5]);
      state[i] = x ^ rotate(x, 7 * i + 3) ^ rotate(x, 5 * i + 41);
    }
    state[0] ^= round;
  }
  for (u32 i = 0; i < 5; i++) states[global_x * 5 + i] = state[i];
}
