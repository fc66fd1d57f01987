KERNEL(256) class_means(OUT(f32) sums, OUT(u32) counts, IN(u32) labels, IN(f32) values, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x) {
    u32 label = labels[i];
    if (label < 40) {
      atomic_add(&sums[label], values[i]);
      atomic_add(&counts[label], 1u);
    }
  }
}
