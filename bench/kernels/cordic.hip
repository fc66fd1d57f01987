KERNEL(256) cordic(OUT(i32) out, IN(i32) xs, IN(i32) ys) {
  i32 x = __builtin_abs(xs[global_x]), y = ys[global_x];
  for (u32 i = 0; i < 16; i++) {
    i32 dx = y >> i, dy = x >> i;
    if (y < 0) x -= dx, y += dy;
    else x += dx, y -= dy;
  }
  out[global_x] = x;
}
