KERNEL(256) derivative(OUT(f32) out, IN(f32) f, i32 n) {
  i32 i = global_x;
  if (i >= 2 && i < n - 2) out[i] = (f[i - 2] - f[i + 2]) + 8.0f * (f[i + 1] - f[i - 1]);
}
