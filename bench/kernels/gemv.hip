KERNEL(256) gemv(OUT(f32) y, IN(f32) matrix, IN(f32) x, u32 rows, u32 columns) {
  u32 row = global_x;
  if (row < rows)
    for (u32 k = 0; k < columns; k++) y[row] = fma(matrix[k * rows + row], x[k], y[row]);
}
