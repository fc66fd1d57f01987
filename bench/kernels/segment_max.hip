KERNEL(256) segment_max(OUT(u32) best, IN(u32) segment, IN(u32) data, u32 n) {
  u32 i = global_x;
  if (i >= n) return;
  atomic_max(&best[segment[group_x]], data[i]);
}
