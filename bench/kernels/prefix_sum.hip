KERNEL(256) prefix_sum(OUT(u32) out, IN(u32) data) {
  SHARED u32 halves[512];
  u32 t = local_x, from = 0;
  halves[t] = data[global_x];
  barrier();
  for (u32 round = 0; round < 8; round++) {
    u32 distance = 1 << round, v = halves[from + t];
    if (t >= distance) v += halves[from + t - distance];
    from = 256 - from;
    halves[from + t] = v;
    barrier();
  }
  out[global_x] = halves[from + t];
}
