KERNEL(256) life(OUT(u8) next, IN(u8) cells, u32 width, u32 height) {
  u32 x = group_x * 16 + local_x, y = group_y * 16 + local_y, around = 0;
  for (u32 dy = 0; dy < 3; dy++)
    for (u32 dx = 0; dx < 3; dx++) {
      if (dx == 1 && dy == 1) continue;
      around += cells[(y + height + dy - 1) % height * width + (x + width + dx - 1) % width];
    }
  bool alive = cells[y * width + x] != 0;
  next[y * width + x] = around == 3 || (alive && around == 2);
}
