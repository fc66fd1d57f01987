KERNEL(256) close_pairs(OUT(u32) pairs, IN(f32) x, f32 reach, u32 n, u32 m) {
  for (u32 i = global_x; i < n; i += grid_x)
    for (u32 j = 0; j < m; j++)
      if (__builtin_fabsf(x[i] - x[j]) < reach) atomic_add(&pairs[0], 1u);
}
