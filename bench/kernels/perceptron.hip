KERNEL(256) perceptron(OUT(f32) out, IN(f32) inputs, IN(f32) hidden, IN(f32) last) {
  f32 result = 0;
  for (u32 unit = 0; unit < 16; unit++) {
    f32 sum = 0;
    for (u32 k = 0; k < 8; k++) sum = fma(hidden[unit * 8 + k], inputs[global_x * 8 + k], sum);
    result = fma(last[unit], __builtin_fmaxf(sum, 0.0f), result);
  }
  out[global_x] = result;
}
