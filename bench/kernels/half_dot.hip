KERNEL(256) half_dot(OUT(f32) out, IN(f16) a, IN(f16) b) {
  f32 sum = 0;
  for (u32 k = 0; k < 16; k++) {
    u32 at = global_x * 16 + k;
    sum = fma((f32)a[at], (f32)b[at], sum);
  }
  out[global_x] = sum;
}
