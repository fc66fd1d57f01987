KERNEL(256) radix_counts(OUT(u32) counts, IN(u32) keys, u32 shift, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x) atomic_add(&counts[group_x * 16 + (keys[i] >> shift & 15)], 1u);
}
