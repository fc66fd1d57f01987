KERNEL(256) edit_distance(OUT(u32) out, IN(u8) words, IN(u8) query, u32 length) {
  u32 row[13];
  for (u32 j = 0; j < 13; j++) row[j] = j;
  for (u32 i = 0; i < length; i++) {
    u32 diagonal = row[0];
    row[0] = i + 1;
    for (u32 j = 0; j < 12; j++) {
      bool differs = words[global_x * 12 + j] != query[i];
      u32 cost = min(min(row[j], row[j + 1]) + 1, diagonal + differs);
      diagonal = row[j + 1];
      row[j + 1] = cost;
    }
  }
  out[global_x] = row[12];
}
