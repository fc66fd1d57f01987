// Lets cases.hip build twice: as GPU kernels, and as a host program that writes out what they should leave in memory.
//
// A case runs in one group of THREADS threads. Thread `i` gets three words of `in`, and its result goes to `out[i]`.
// `cells` are the words of `out` after those, for atomics.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

constexpr u32 THREADS = 256, CELLS = 64;

#define PARAMETERS u64 a, u64 b, u64 c, u32 i, u32 wave, const u64 *__restrict__ in, u64 *cells
#define ARGUMENTS(i, wave) in[i], in[THREADS + i], in[2 * THREADS + i], i, wave, in, out + THREADS

#ifdef __AMDGCN__
#define FN static inline __attribute__((device, always_inline))
#define SHARED __attribute__((shared))
// The device computes the first, and the host the second.
#define EITHER(device, host) (device)
#define CASE(name)                                                                                              \
  FN u64 name##_body(PARAMETERS);                                                                               \
  extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void name(                  \
      u64 *__restrict__ out, const u64 *__restrict__ in) {                                                      \
    u32 i = __builtin_amdgcn_workitem_id_x();                                                                   \
    out[i] = name##_body(ARGUMENTS(i, __builtin_amdgcn_wavefrontsize()));                                       \
  }                                                                                                             \
  FN u64 name##_body(PARAMETERS)

FN void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
#define FN static inline
#define EITHER(device, host) (host)
#define CASE(name)                                                                                              \
  FN u64 name##_body(PARAMETERS);                                                                               \
  static Case name##_case(#name, name##_body);                                                                  \
  FN u64 name##_body(PARAMETERS)

extern "C" long read(int, void *, unsigned long);
extern "C" int printf(const char *, ...);

static struct Case *cases;
struct Case {
  const char *name;
  u64 (*body)(PARAMETERS);
  Case *next;
  Case(const char *name, u64 (*body)(PARAMETERS)) : name(name), body(body), next(cases) { cases = this; }
};

// Reads `in` from standard input, and prints a line for each case and wave size: both, then `out`.
int main() {
  static u64 in[3 * THREADS];
  for (unsigned long done = 0; done < sizeof in;) {
    long count = read(0, (char *)in + done, sizeof in - done);
    if (count <= 0) return 1;
    done += count;
  }
  for (Case *each = cases; each; each = each->next)
    for (u32 wave = 32; wave <= 64; wave *= 2) {
      u64 out[THREADS + CELLS] = {};
      for (u32 i = 0; i < THREADS; i++) out[i] = each->body(ARGUMENTS(i, wave));
      printf("%s %u", each->name, wave);
      for (u64 word : out) printf(" %lu", word);
      printf("\n");
    }
}
#endif

// Which NaN comes out differs between machines.
FN u64 bits(f16 x) { return x != x ? 1 << 16 : __builtin_bit_cast(u16, x); }
FN u64 bits(f32 x) { return x != x ? 1ull << 32 : __builtin_bit_cast(u32, x); }
FN u64 bits(f64 x) { return x != x ? ~0ull : __builtin_bit_cast(u64, x); }
template <class T> FN u64 bits(T x) { return (u64)x; }

// A hash of every argument.
FN u64 all() { return 0; }
template <class T, class... Rest> FN u64 all(T first, Rest... rest) {
  u64 hash = all(rest...);
  return (hash << 7 | hash >> 57) * 3 + bits(first);
}

FN f16 half(u64 x) { return __builtin_bit_cast(f16, (u16)x); }
FN f32 single(u64 x) { return __builtin_bit_cast(f32, (u32)x); }
FN f64 real(u64 x) { return __builtin_bit_cast(f64, x); }
template <class T> FN T min(T a, T b) { return a < b ? a : b; }
template <class T> FN T max(T a, T b) { return a < b ? b : a; }
