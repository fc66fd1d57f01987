KERNEL(256) convolve(OUT(u8) out, IN(u8) image, i32 width, i32 height) {
  i32 x = group_x * 16 + local_x, y = group_y * 16 + local_y;
  if (x >= width || y >= height) return;
  u32 weights[3] = {1, 2, 1}, total = 0;
  for (i32 dy = -1; dy < 2; dy++)
    for (i32 dx = -1; dx < 2; dx++) {
      u8 pixel = image[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
      total += weights[dy + 1] * weights[dx + 1] * pixel;
    }
  out[y * width + x] = (total + 8) / 16;
}
