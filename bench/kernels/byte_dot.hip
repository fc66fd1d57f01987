KERNEL(256) byte_dot(OUT(i32) out, IN(i8) rows, IN(i8) weights) {
  i32 sum = 0;
  for (u32 k = 0; k < 64; k++) sum += rows[global_x * 64 + k] * weights[k];
  out[global_x] = sum;
}
