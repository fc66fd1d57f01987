KERNEL(256) group_flags(OUT(u32) flags, IN(u32) data, u32 n) {
  SHARED u32 seen[1];
  if (local_x == 0) seen[0] = 0;
  barrier();
  for (u32 i = global_x; i < n; i += grid_x) atomic_xor(&seen[0], 1u << (data[i] & 31));
  barrier();
  if (local_x == 0) flags[group_x] = seen[0];
}
