// Kernels that make clang emit many kinds of instruction. The same text, built for the host, gives the answers.
#include "harness.h"

// A case for vector registers, and the same for scalar ones, on the operands of each wave's first lane.
#ifdef __AMDGCN__
#define WAVE_START(i) __builtin_amdgcn_readfirstlane(i)
#else
#define WAVE_START(i) (i / wave * wave)
#endif
#define BOTH(name)                                                                 \
  FN u64 name##_of(u64 a, u64 b, u64 c);                                           \
  CASE(name) { return name##_of(a, b, c); }                                        \
  CASE(name##_uniform) {                                                           \
    u64 hash = 0;                                                                  \
    _Pragma("nounroll") for (u32 k = WAVE_START(i), end = k + 32; k < end; k++)    \
      hash = all(name##_of(in[k], in[THREADS + k], in[2 * THREADS + k]), hash);    \
    return hash;                                                                   \
  }                                                                                \
  FN u64 name##_of(u64 a, u64 b, u64 c)

template <class U, class S> FN u64 integers(U x, U y, U z) {
  constexpr u32 width = 8 * sizeof(U);
  u32 n = y % width;
  return all(U(x + y), U(x - y), U(1u * x * y), U(1u * x * y + z), U(x + y + z), U(x & y), U(x | ~y), U(x & ~z), U(x ^ y ^ z),
             U(~(x ^ y)), U(x << n), U(x >> n), S(S(x) >> n), min(x, y), max(x, z), min<S>(x, y), max<S>(y, z),
             min(min(x, y), z), max<S>(max<S>(x, y), z), U((x << 3) + y), U((x << 5) | z), U((x & y) | z),
             U((x & z) | (y & ~z)), U(S(x) < 0 ? 0 - x : x), __builtin_elementwise_add_sat(x, y),
             __builtin_elementwise_sub_sat(x, y), __builtin_elementwise_add_sat(S(x), S(y)), U(x + 1234), U(x * 77u));
}
BOTH(integers_8) { return integers<u8, i8>(a, b, c); }
BOTH(integers_16) { return integers<u16, i16>(a, b, c); }
BOTH(integers_32) { return integers<u32, i32>(a, b, c); }
BOTH(integers_64) { return integers<u64, i64>(a, b, c); }

template <class T> FN u64 comparisons(T x, T y) {
  return (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x > T(5)) << 4 | (x >= y) << 5 | !(x < y) << 6 |
         (x < y || x > y) << 7 | (x != x) << 8 | (y <= T(100)) << 9 | !(y > x) << 10;
}
BOTH(compare) {
  return all(comparisons<u16>(a, b), comparisons<i16>(a, b), comparisons<u32>(a, b), comparisons<i32>(a, b),
             comparisons<u64>(a, b), comparisons<i64>(a, b), comparisons(half(a), half(b)),
             comparisons(single(a), single(b)), comparisons(real(a), real(b)));
}

template <class U, class S> FN u64 divisions(U x, U y) {
  U d = y ? y : 1;
  S s = S(d) == -1 ? 3 : S(d);
  return all(x / d, x % d, S(x) / s, S(x) % s, x / 7, x % 1000, S(x) / 9, S(x) / 16);
}
BOTH(divide_8) { return divisions<u8, i8>(a, b); }
BOTH(divide_16) { return divisions<u16, i16>(a, b); }
BOTH(divide_32) { return divisions<u32, i32>(a, (u32)b >> c % 32); }
BOTH(divide_64) { return divisions<u64, i64>(a, b >> c % 64); }

BOTH(bit_counts) {
  u32 x = a;
  return all(__builtin_popcount(x), __builtin_popcountll(a), __builtin_popcount(~x), __builtin_clzg(x, 32),
             __builtin_ctzg(x, 32), __builtin_clzg(a, 64), __builtin_ctzg(a, 64), __builtin_bitreverse32(x),
             __builtin_bitreverse64(a), __builtin_bswap32(x), __builtin_bswap64(a), __builtin_rotateleft32(x, b),
             __builtin_rotateright64(a, b), __builtin_clrsb(x));
}
BOTH(bit_fields) {
  u32 x = a, y = b, z = c;
  return all(x >> 5 & 0x7ff, i32(x << 7) >> 20, x >> y % 32 & ((1u << z % 32) - 1), ((1u << y % 32) - 1) << z % 32,
             (x & 0xffff) | y << 16, x >> 16 | (y & 0xffff0000), (x >> 8 & 0xff) + (y >> 24), i8(x >> 16) * i16(y),
             x & ~(1u << y % 32), x | 1u << y % 32, a >> b % 64 & 1 ? y : z, (x ^ y) + z, (x + y) << 4, x | y | z,
             i64(a << 20) >> 41, min(max(i32(x), -5), 300), min(max(y, 10u), 1000u), max(x, y) - min(x, y) + z);
}
BOTH(differences) {
  u32 bytes = c;
  for (u32 k = 0; k < 32; k += 8) bytes += __builtin_abs(u8(a >> k) - u8(b >> k));
  return all(EITHER(__builtin_amdgcn_sad_u8(a, b, c), bytes), __builtin_abs(i16(a) - i32(b >> 34)));
}
BOTH(wide_products) {
  u32 x = a, y = b;
  i32 p = i32(x << 8) >> 8, q = i32(y << 8) >> 8;
  return all(u64(x) * y, i64(i32(x)) * i32(y), u64(x) * y + c, i64(i32(x)) * i32(y) + c, u64((unsigned __int128)a * b >> 64),
             u64((__int128)i64(a) * i64(b) >> 64), (x & 0xffffff) * (y & 0xffffff) + u32(c), u64(x >> 8) * (y >> 8),
             i64(p) * q, u32(p) * u32(q) + u32(c), u32(u16(x)) * u16(y) + u32(c));
}

// Adding zero hides which of two zeros a minimum picks, and quiets a signalling NaN.
template <class F> FN u64 floats(F x, F y, F z) {
  F p = x + F(0), q = y + F(0), r = z + F(0);
  return all(F(x + y), F(x - y), F(x * y), F(-x * __builtin_elementwise_abs(y)), __builtin_elementwise_fma(x, y, z),
             __builtin_elementwise_fma(x, F(1.25), -z), __builtin_elementwise_fma(x, y, F(3.5)), F(x * F(2)), F(z - F(0.5)),
             __builtin_elementwise_minnum(p, q), __builtin_elementwise_maxnum(__builtin_elementwise_maxnum(p, q), r),
             __builtin_elementwise_minnum(__builtin_elementwise_maxnum(p, F(0)), F(1)),
             __builtin_elementwise_minnum(__builtin_elementwise_maxnum(q, F(-2)), F(4)), __builtin_elementwise_floor(x),
             __builtin_elementwise_ceil(x), __builtin_elementwise_trunc(x), __builtin_elementwise_round(x),
             __builtin_elementwise_rint(x), __builtin_elementwise_copysign(x, y), x < y ? z : -x, __builtin_isinf(x),
             __builtin_isnormal(y));
}
BOTH(floats_16) {
  f16 x = half(a), y = half(b);
  return all(f16(x + y), f16(x - y), f16(x * y), f16(x / y), f16(-x), f32(x) * single(c), x < y ? x : half(c),
             __builtin_fmaf(x, y, single(c)), __builtin_elementwise_sqrt(f16(4086 + b % 4)));
}
BOTH(floats_32) { return floats(single(a), single(b), single(c)); }
BOTH(floats_64) { return floats(real(a), real(b), real(c)); }
BOTH(extremes_with_nan) {
  return all(__builtin_elementwise_minimum(single(a), single(b)), __builtin_elementwise_maximum(single(b), single(c)),
             __builtin_elementwise_minimum(real(a), real(c)), __builtin_elementwise_maximum(real(a), real(b)));
}
BOTH(divide_f32) { return all(single(a) / single(b), 1 / single(c), single(a >> 32) / single(c >> 32)); }
BOTH(divide_f64) { return all(real(a) / real(b), 1 / real(c), real(b) / real(c)); }
BOTH(roots) { return all(__builtin_sqrtf(single(a)), __builtin_sqrt(real(b))); }
BOTH(exponents) {
  int small, large;
  f32 x = single(a & 0xbfffffff), p = __builtin_frexpf(x, &small);
  f64 y = real(b & ~(1ull << 62)), q = __builtin_frexp(y, &large);
  return all(p, q, small, large, __builtin_ldexpf(single(b), i8(c)), __builtin_ldexp(real(a), i16(c) >> 4));
}
BOTH(conversions) {
  f32 x = single(a), y = i32(a) / 3.0f;
  f64 z = i64(b) / 3.0;
  return all(f32(u32(a)), f32(i32(a)), f32(a), f32(i64(a)), f64(u32(b)), f64(i32(b)), f64(b), f64(i64(b)), f32(u8(c)),
             f32(u8(c >> 8)), f32(u8(c >> 16)), f32(u8(c >> 24)), f64(x), f32(real(b)), f16(x), f16(real(b)), f32(half(c)),
             f16(i16(c)), f16(u16(c)), i32(y), u32(__builtin_fabsf(y)), i64(y * 1e9f), i64(z), u64(__builtin_fabs(z)),
             i32(z / 1e10), u32(__builtin_fabs(z / 1e10)));
}
BOTH(vectors) {
  typedef f32 f32x2 __attribute__((ext_vector_type(2)));
  typedef f16 f16x2 __attribute__((ext_vector_type(2)));
  typedef u16 u16x2 __attribute__((ext_vector_type(2)));
  f32x2 x = __builtin_bit_cast(f32x2, a), y = __builtin_bit_cast(f32x2, b);
  f32x2 sum = x + y.yx, product = x * -y.xx, fused = __builtin_elementwise_fma(x, y, (f32x2)2.0f);
  f16x2 h = __builtin_bit_cast(f16x2, u32(a)), k = __builtin_bit_cast(f16x2, u32(c)), halves = h + k.yx, scaled = h * k;
  u16x2 p = __builtin_bit_cast(u16x2, u32(b)), q = __builtin_bit_cast(u16x2, u32(c));
  u16x2 shorts = __builtin_elementwise_max((p + q) * q, p - q.yx) >> (u16x2)3;
  return all(sum.x, sum.y, product.x, product.y, fused.x, fused.y, halves.x, halves.y, scaled.x, scaled.y,
             __builtin_bit_cast(u32, shorts));
}

CASE(narrow_loads) {
  struct Three { u32 x, y, z; };
  u32 k = b % 256;
  Three three = ((const Three *)in)[k];
  return all(((const i8 *)in)[k], ((const u8 *)in)[k + 1], ((const i16 *)in)[k], ((const u16 *)in)[k + 3],
             f32(((const f16 *)in)[k + 9]), three.x, three.y, three.z, in[k] ^ in[k + 1], ((const u8 *)in)[5],
             ((const i16 *)in)[7], (in + 300)[-i32(k)]);
}
CASE(narrow_stores) {
  ((u8 *)cells)[i] = a >> 16;
  if (i < 128) ((u16 *)cells)[128 + i] = b >> 16;
  return 0;
}
CASE(small_private_array) {
  u32 array[8];
  for (u32 k = 0; k < 8; k++) array[k] = a >> k;
  array[b % 8] = c;
  return all(array[c % 8], array[in[0] % 8]);
}
CASE(uniformly_indexed_array) {
  u32 array[16];
  for (u32 k = 0; k < 16; k++) array[k] = a >> k;
  array[in[70] % 16] = c;
  return all(array[in[71] % 16], array[in[72] % 16]);
}
template <class T> FN u64 private_array(u64 a, u64 b, u64 c, const u64 *in) {
  T array[150];
  for (u32 k = 0; k < 150; k++) array[k] = a * k;
  array[b % 150] += c;
  return all(array[c % 150], array[b % 150], array[u32(in[9]) % 150], array[17]);
}
CASE(private_arrays) {
  return all(private_array<i8>(a, b, c, in), private_array<u16>(a, b, c, in), private_array<u32>(a, b, c, in),
             private_array<u64>(a, b, c, in));
}
CASE(constant_table) {
  static constexpr u32 primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
  return primes[u32(a) % 20] * primes[u32(in[3]) % 20];
}
CASE(control_flow) {
  u32 x = a % 1000 + 1, steps = 0;
  for (; x != 1; steps++) {
    switch (x % 6) {
      case 0: x /= 6; continue;
      case 2: case 4: x /= 2; break;
      case 3: if (steps > b % 64) return x;
      default: x = 3 * x + 1;
    }
    for (u32 k = 0; k < x % 4; k++) c += in[k + steps % 64];
  }
  return all(steps, c);
}

#ifdef __AMDGCN__
template <class T> FN T exchange(T mine, u32 i, u32 from) {
  SHARED T tile[THREADS];
  tile[i] = mine;
  barrier();
  return tile[from] + tile[from ^ 1] + tile[(from + 64) % THREADS];
}
#endif
template <class T> FN T neighbours(u64 a, u32 i, u32 from, const u64 *in) {
  return EITHER(exchange<T>(a, i, from), T(in[from]) + T(in[from ^ 1]) + T(in[(from + 64) % THREADS]));
}
CASE(shared_arrays) {
  u32 from = b % THREADS;
  return all(neighbours<i8>(a, i, from, in), neighbours<u8>(a, i, from, in), neighbours<i16>(a, i, from, in),
             neighbours<u16>(a, i, from, in), neighbours<u32>(a, i, from, in), neighbours<u64>(a, i, from, in));
}

CASE(pointer_to_any_memory) {
#ifdef __AMDGCN__
  SHARED u64 tile[THREADS];
  u64 own[2] = {a, a};
  tile[i] = a;
  return *(const volatile u64 *)(b % 3 == 0 ? tile + i : b % 3 == 1 ? in + i : own + c % 2);
#else
  return a;
#endif
}
CASE(stores_over_a_barrier) {
  if (i < CELLS) cells[i] = a;
  return EITHER((barrier(), cells[(i + 1) % CELLS] + cells[7]), in[(i + 1) % CELLS] + in[7]);
}
CASE(byte_dot_products) {
  const u8 *x = (const u8 *)(in + i), *y = (const u8 *)(in + THREADS + i);
  i32 plain = c, with_signs = c;
  for (u32 k = 0; k < 4; k++) plain += x[k] * y[k], with_signs += i8(x[k]) * i8(y[k]);
  return all(plain, with_signs);
}

// Each operator has cells of its own, which threads choose among by `pick`, so that the order does not matter.
template <class U, class S, class F, int scope> FN void atomics(u64 *cells, u64 a, u32 pick) {
  auto cell = [&](u32 n) { return cells + 2 * n + pick; };
  __scoped_atomic_fetch_add((U *)cell(0), U(a), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_sub((U *)cell(1), U(a), __ATOMIC_ACQUIRE, scope);
  __scoped_atomic_fetch_or((U *)cell(2), U(a & a >> 9 & a >> 20 & 0x1111), __ATOMIC_RELEASE, scope);
  __scoped_atomic_fetch_and((U *)cell(3), U(a), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_xor((U *)cell(4), U(a), __ATOMIC_SEQ_CST, scope);
  __scoped_atomic_fetch_max((U *)cell(5), U(a * 77), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_min((U *)cell(6), U(a), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_max((S *)cell(7), S(a * 77), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_min((S *)cell(8), S(a * 77), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_add((F *)cell(9), F(i8(a)), __ATOMIC_RELAXED, scope);
  // clang crashes on these in gfx7's device memory.
  if (scope == __MEMORY_SCOPE_WRKGRP) {
    __scoped_atomic_fetch_max((F *)cell(10), F(i16(a)), __ATOMIC_RELAXED, scope);
    __scoped_atomic_fetch_min((F *)cell(11), F(i16(a)), __ATOMIC_RELAXED, scope);
  }
  U displaced = __scoped_atomic_exchange_n((U *)cell(12), U(5), __ATOMIC_ACQ_REL, scope);
  U ticket = __scoped_atomic_fetch_add((U *)cell(13), U(3), __ATOMIC_RELAXED, scope);
  __scoped_atomic_fetch_add((U *)cell(14), ticket * ticket + displaced, __ATOMIC_RELAXED, scope);
  U old = __scoped_atomic_load_n((U *)cell(15), __ATOMIC_ACQUIRE, scope);
  while (!__scoped_atomic_compare_exchange_n((U *)cell(15), &old, old + U(a), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)) {}
  __scoped_atomic_store_n((U *)cell(16), U(9), __ATOMIC_RELEASE, scope);
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, scope);
}
template <class U, class S, class F> FN u64 shared_atomics(u64 *cells, u64 a, u32 pick, u32 i) {
#ifdef __AMDGCN__
  SHARED u64 tile[CELLS];
  if (i < CELLS) tile[i] = 0;
  barrier();
  atomics<U, S, F, __MEMORY_SCOPE_WRKGRP>(tile, a, pick);
  barrier();
  if (i < CELLS) cells[i] = tile[i];
#else
  atomics<U, S, F, __MEMORY_SCOPE_WRKGRP>(cells, a, pick);
#endif
  return 0;
}
CASE(atomics_32) { return atomics<u32, i32, f32, __MEMORY_SCOPE_DEVICE>(cells, a, b & 1), 0; }
CASE(atomics_64) { return atomics<u64, i64, f64, __MEMORY_SCOPE_DEVICE>(cells, a, b & 1), 0; }
CASE(merged_atomics_32) { return atomics<u32, i32, f32, __MEMORY_SCOPE_DEVICE>(cells, a, 0), 0; }
CASE(merged_atomics_64) { return atomics<u64, i64, f64, __MEMORY_SCOPE_DEVICE>(cells, a, 0), 0; }
CASE(shared_atomics_32) { return shared_atomics<u32, i32, f32>(cells, a, b & 1, i); }
CASE(shared_atomics_64) { return shared_atomics<u64, i64, f64>(cells, a, b & 1, i); }
CASE(merged_shared_atomics) { return shared_atomics<u32, i32, f32>(cells, a, 0, i); }
#if !defined(__GFX7__)
template <class F> FN void float_extremes(u64 *cells, u64 a) {
  __scoped_atomic_fetch_max((F *)cells, F(i16(a)), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_fetch_min((F *)cells + 1, F(i16(a)), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
CASE(float_atomics) { return float_extremes<f32>(cells + b % 2, a), float_extremes<f64>(cells + 2 + b % 2 * 2, a), 0; }
#endif
CASE(wrapping_atomics) {
  u32 *words = (u32 *)cells;
  EITHER(__builtin_amdgcn_atomic_inc32(words, 99, __ATOMIC_RELAXED, "agent"), words[0] = (words[0] + 1) % 100);
  EITHER(__builtin_amdgcn_atomic_dec32(words + 1, 99, __ATOMIC_RELAXED, "agent"), words[1] = (words[1] + 99) % 100);
  EITHER(__builtin_amdgcn_atomic_inc64(cells + 1, 76, __ATOMIC_RELAXED, "agent"), cells[1] = (cells[1] + 1) % 77);
  EITHER(__builtin_amdgcn_atomic_dec64(cells + 2, 76, __ATOMIC_RELAXED, "agent"), cells[2] = (cells[2] + 76) % 77);
  return 0;
}

// gfx7 has no DPP, and clang crashes on its wave reductions.
#if !defined(__GFX7__)
// Folds `in` over the lanes of thread `i`'s wave that `keep` accepts.
template <class Keep, class Fold> FN u64 over_wave(const u64 *in, u32 i, u32 wave, u64 total, Keep keep, Fold fold) {
  for (u32 k = i / wave * wave, lane = 0; lane < wave; k++, lane++)
    if (keep(in[THREADS + k])) total = fold(total, in[k], lane);
  return total;
}
CASE(wave_operations) {
  auto keep = [](u64 b) { return b % 3 != 0; };
  if (!keep(b)) return 0;
#define FOLD(start, expression) over_wave(in, i, wave, start, keep, [&](u64 t, u64 v, u32 lane) { return u64(expression); })
  return all(EITHER(__builtin_amdgcn_ballot_w64(a & 4), FOLD(0, t | (v >> 2 & 1) << lane)),
             EITHER(__builtin_amdgcn_wave_reduce_add_u32(a, 1), FOLD(0, u32(t + v))),
             EITHER(__builtin_amdgcn_wave_reduce_max_u64(a, 1), FOLD(0, max(t, v))),
             EITHER(__builtin_amdgcn_wave_reduce_xor_b64(a, 1), FOLD(0, t ^ v)),
             EITHER(u32(__builtin_amdgcn_readfirstlane(u32(a))), u32(FOLD(~0ull, t == ~0ull ? u32(v) : t))));
}
CASE(lane_exchanges) {
  u32 x = a, row = i & ~15, half_wave = i & ~31;
#define DPP(control, rows, banks, zero) u32(__builtin_amdgcn_update_dpp(7, x, control, rows, banks, zero))
  return all(EITHER(u32(__builtin_amdgcn_ds_bpermute((i & 32 | b % 32) % wave * 4, x)), u32(in[half_wave + b % 32])),
             EITHER(u32(__builtin_amdgcn_ds_permute((i ^ 5) % wave * 4, x)), u32(in[i ^ 5])),
             EITHER(u32(__builtin_amdgcn_ds_swizzle(x, 0x1f | 9 << 10)), u32(in[i ^ 9])),
             EITHER(u32(__builtin_amdgcn_ds_swizzle(x, 0x801b)), u32(in[i ^ 3])),
             EITHER(u32(__builtin_amdgcn_readlane(x, 21)), u32(in[i / wave * wave + 21])),
             EITHER(DPP(0xb1, 15, 15, false), u32(in[i ^ 1])),
             EITHER(DPP(0x103, 15, 15, false), i % 16 < 13 ? u32(in[i + 3]) : 7),
             EITHER(DPP(0x112, 15, 15, true), i % 16 >= 2 ? u32(in[i - 2]) : 0),
             EITHER(DPP(0x125, 15, 6, false), i % 16 >= 4 && i % 16 < 12 ? u32(in[row + (i - 5) % 16]) : 7),
             EITHER(DPP(0x140, 5, 15, false), i & 16 ? 7 : u32(in[i ^ 15])),
             EITHER(DPP(0x141, 15, 15, false), u32(in[i ^ 7])));
}
#endif
