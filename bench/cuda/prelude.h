// What the twins need to build with nvcc, spelled as a CUDA programmer would.
#pragma once
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

typedef unsigned char u8;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)
#define DEVICE static __device__ __forceinline__
#define SHARED __shared__
#define IN(T) const T *__restrict__
#define OUT(T) T *__restrict__

#define local_x threadIdx.x
#define local_y threadIdx.y
#define group_x blockIdx.x
#define group_y blockIdx.y
#define global_x (group_x * 256u + local_x)
#define grid_x (gridDim.x * 256u)

#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_max atomicMax
#define barrier __syncthreads
#define __builtin_amdgcn_rsqf rsqrtf

#if __CUDA_ARCH__ >= 800
#define wave_min(v) __reduce_min_sync(__activemask(), v)
#define wave_max(v) __reduce_max_sync(__activemask(), v)
#else
namespace cg = cooperative_groups;
#define wave_min(v) cg::reduce(cg::coalesced_threads(), v, cg::less<u32>())
#define wave_max(v) cg::reduce(cg::coalesced_threads(), v, cg::greater<u32>())
#endif
