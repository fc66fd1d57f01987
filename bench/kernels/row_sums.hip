KERNEL(256) row_sums(OUT(u32) sums, IN(u32) owner, IN(u32) data, u32 columns) {
  u32 row = global_x;
  for (u32 column = 0; column < columns; column++) atomic_add(&sums[owner[row]], data[column * grid_x + row]);
}
