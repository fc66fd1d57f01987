KERNEL(256) quantize(OUT(u32) counts, IN(u32) edges, IN(u32) data, u32 levels) {
  u32 v = data[global_x];
  u32 level = 0;
  while (level < levels && v >= edges[level]) level++;
  atomic_add(&counts[level], 1u);
}
