KERNEL(256) partition(OUT(u32) ends, OUT(u32) out, IN(u32) data, u32 pivot, u32 n) {
  u32 i = global_x;
  if (i < n) {
    u32 v = data[i];
    if (v < pivot) out[atomic_add(&ends[0], 1u)] = v;
    else out[n - 1 - atomic_add(&ends[1], 1u)] = v;
  }
}
