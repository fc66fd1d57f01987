KERNEL(256) nearest(OUT(u32) labels, IN(f32) points, IN(f32) centres, u32 count, u32 dimensions) {
  u32 best = 0;
  f32 least = 1e30f;
  for (u32 c = 0; c < count; c++) {
    f32 distance = 0;
    for (u32 k = 0; k < dimensions; k++) {
      f32 d = points[global_x * dimensions + k] - centres[c * dimensions + k];
      distance = fma(d, d, distance);
    }
    if (distance < least) least = distance, best = c;
  }
  labels[global_x] = best;
}
