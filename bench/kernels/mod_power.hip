KERNEL(256) mod_power(OUT(u32) out, IN(u32) bases, u32 exponent, u32 modulus) {
  u64 base = bases[global_x], result = 1;
  for (u32 bits = exponent; bits != 0; bits >>= 1) {
    if ((bits & 1) == 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[global_x] = result;
}
