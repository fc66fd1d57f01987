KERNEL(256) median(OUT(i32) out, IN(i32) signal) {
  i32 window[7] = {};
  for (u32 k = 0; k < 7; k++) window[k] = signal[global_x + k];
  for (u32 pass = 0; pass < 6; pass++)
    for (u32 k = 0; k < 6 - pass; k++)
      if (window[k] > window[k + 1]) {
        i32 larger = window[k];
        window[k] = window[k + 1];
        window[k + 1] = larger;
      }
  out[global_x] = window[3];
}
