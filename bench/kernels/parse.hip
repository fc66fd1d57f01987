KERNEL(256) parse(OUT(i32) totals, IN(u8) text) {
  i32 total = 0, number = 0, sign = 1;
  for (u32 k = 0; k < 32; k++) {
    i32 c = text[global_x * 32 + k];
    if (c >= 48 && c <= 57) {
      number = number * 10 + c - 48;
      continue;
    }
    total += sign * number;
    number = 0;
    if (c == 10) break;
    sign = c == 45 ? -1 : 1;
  }
  totals[global_x] = total;
}
