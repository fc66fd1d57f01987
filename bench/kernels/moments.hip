KERNEL(256) moments(OUT(u64) stats, IN(u32) data, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x) {
    u64 v = data[i];
    atomic_add(&stats[0], v);
    atomic_max(&stats[1], v * v);
    atomic_xor(&stats[2], v << 7);
  }
}
