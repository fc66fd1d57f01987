KERNEL(256) transpose(OUT(f32) out, IN(f32) matrix, u32 width, u32 height) {
  SHARED f32 tile[16 * 17];
  u32 column = group_x * 16 + local_x, row = group_y * 16 + local_y;
  if (column < width && row < height) tile[local_y * 17 + local_x] = matrix[row * width + column];
  barrier();
  u32 x = group_y * 16 + local_x, y = group_x * 16 + local_y;
  if (x < height && y < width) out[y * height + x] = tile[local_x * 17 + local_y];
}
