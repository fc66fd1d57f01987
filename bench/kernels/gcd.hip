KERNEL(256) gcd(OUT(u32) out, IN(u32) left, IN(u32) right) {
  u32 a = left[global_x], b = right[global_x];
  while (b != 0) {
    u32 rest = a % b;
    a = b;
    b = rest;
  }
  out[global_x] = a;
}
