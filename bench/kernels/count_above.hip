KERNEL(256) count_above(OUT(u32) count, IN(f32) data, f32 limit, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x)
    if (data[i] > limit) atomic_add(&count[0], 1u);
}
