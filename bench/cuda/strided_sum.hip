KERNEL(256) strided_sum(OUT(u32) total, IN(u32) data, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x) atomic_add(&total[0], data[i]);
}
