KERNEL(256) collatz(OUT(u32) steps, u64 first) {
  u64 v = first + global_x;
  u32 count = 0;
  for (; v != 1; count++) {
    if (v % 2 == 0) v /= 2;
    else v = 3 * v + 1;
  }
  steps[global_x] = count;
}
