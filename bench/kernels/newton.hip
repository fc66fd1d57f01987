KERNEL(256) newton(OUT(f64) roots, IN(f64) data, u32 n) {
  for (u32 i = global_x; i < n; i += grid_x) {
    f64 target = data[i], x = __builtin_fmax(target, 1.0);
    for (u32 round = 0; round < 40; round++) {
      f64 next = (2.0 * x + target / (x * x)) / 3.0;
      if (__builtin_fabs(next - x) < 1e-9) break;
      x = next;
    }
    roots[i] = x;
  }
}
