KERNEL(256) tree_sum(OUT(f32) sums, IN(f32) data, u32 n) {
  SHARED f32 partial[256];
  u32 t = local_x;
  partial[t] = global_x < n ? data[global_x] : 0.0f;
  barrier();
  for (u32 stride = 128; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }
  if (t == 0) sums[group_x] = partial[0];
}
