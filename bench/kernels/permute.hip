KERNEL(256) permute(OUT(f32) out, IN(f32) tensor, u64 a, u64 b, u64 c) {
  u64 i = global_x;
  if (i < a * b * c) {
    u64 rest = i / c;
    out[(i % c * b + rest % b) * a + rest / b] = tensor[i];
  }
}
