KERNEL(256) knapsack(OUT(u32) out, IN(u32) weights, IN(u32) values, u32 items) {
  u32 best[24] = {};
  for (u32 item = 0; item < items; item++) {
    u32 weight = weights[item], value = values[item * 1024 + global_x], room = 24;
    while (room > weight) {
      room--;
      best[room] = max(best[room], best[room - weight] + value);
    }
  }
  out[global_x] = best[23];
}
