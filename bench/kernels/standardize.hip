KERNEL(256) standardize(OUT(f32) out, IN(f32) rows) {
  u32 start = global_x * 24;
  f32 total = 0, squares = 0;
  for (u32 k = 0; k < 24; k++) total += rows[start + k];
  f32 mean = total / 24.0f;
  for (u32 k = 0; k < 24; k++) {
    f32 d = rows[start + k] - mean;
    squares = fma(d, d, squares);
  }
  f32 scale = 1.0f / sqrt(squares / 24.0f + 0.125f);
  for (u32 k = 0; k < 24; k++) out[start + k] = (rows[start + k] - mean) * scale;
}
