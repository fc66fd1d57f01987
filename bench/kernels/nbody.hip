KERNEL(256) nbody(OUT(f32) force, IN(f32) bodies, u32 n) {
  u32 i = global_x;
  f32 sum[3] = {};
  for (u32 j = 0; j < n; j++) {
    f32 dx = bodies[4 * j] - bodies[4 * i];
    f32 dy = bodies[4 * j + 1] - bodies[4 * i + 1];
    f32 dz = bodies[4 * j + 2] - bodies[4 * i + 2];
    f32 inverse = __builtin_amdgcn_rsqf(fma(dx, dx, fma(dy, dy, fma(dz, dz, 0.25f))));
    f32 pull = bodies[4 * j + 3] * inverse * inverse * inverse;
    sum[0] = fma(dx, pull, sum[0]);
    sum[1] = fma(dy, pull, sum[1]);
    sum[2] = fma(dz, pull, sum[2]);
  }
  for (u32 axis = 0; axis < 3; axis++) force[3 * i + axis] = sum[axis];
}
