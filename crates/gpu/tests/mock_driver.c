// A stand-in for the CUDA driver, or with -DHIP=5 or -DHIP=6 for that release of the HIP runtime.
//
// Device memory is the host's. The one kernel is `add(step: u8, data: &mut [u32], n: u32)`. `mock_fail_at` makes the
// call with that number fail, and `mock_live` counts what has not been given back.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HIP
#define NAME(cuda, hip) hip
#define END_OF_EXTRA 3
#else
#define NAME(cuda, hip) cuda
#define END_OF_EXTRA 0
#endif

enum { INVALID_VALUE = 1, INVALID_IMAGE = 200, NOT_FOUND = 500, INJECTED = 999, DEVICE = 0 };

int mock_calls, mock_fail_at, mock_live;
static int has_context, launches;
static float now;

#define ENTER if (++mock_calls == mock_fail_at) return INJECTED
#define REQUIRE(condition) if (!(condition)) return INVALID_VALUE

static int acquire(void **out, size_t bytes) {
  REQUIRE(has_context && bytes > 0);
  *out = malloc(bytes);
  mock_live++;
  return 0;
}

static int release(void *handle) {
  free(handle);
  mock_live--;
  ENTER;
  return 0;
}

static const char *status_name(int status) {
  switch (status) {
    case INVALID_IMAGE: return "INVALID_IMAGE";
    case NOT_FOUND: return "NOT_FOUND";
    case INJECTED: return "INJECTED";
    default: return NULL;
  }
}

#ifdef HIP
const char *hipGetErrorName(int status) { return status_name(status); }
int hipInit(unsigned flags) { ENTER; has_context = 1; return 0; }
#if HIP == 6
int hipGetDevicePropertiesR0600(char *out, int device) { ENTER; strcpy(out + 1160, "gfx1100"); return 0; }
#endif
int hipGetDeviceProperties(char *out, int device) { ENTER; strcpy(out + 396, "gfx90a:sramecc+:xnack-"); return 0; }
#else
int cuGetErrorName(int status, const char **name) { return (*name = status_name(status)) ? 0 : INVALID_VALUE; }
int cuInit(unsigned flags) { ENTER; has_context = 0; return 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { ENTER; *context = &has_context; return 0; }
int cuCtxSetCurrent(void *context) { ENTER; has_context = context == &has_context; return 0; }
int cuDeviceGetAttribute(int *out, int attribute, int device) {
  ENTER;
  *out = attribute == 75 ? 8 : attribute == 76 ? 6 : -1;
  return 0;
}
#endif

int NAME(cuDeviceGet, hipDeviceGet)(int *device, int ordinal) { ENTER; *device = DEVICE; return 0; }
int NAME(cuDeviceGetName, hipDeviceGetName)(char *name, int size, int device) {
  ENTER;
  snprintf(name, size, "Mock GPU");
  return 0;
}

int NAME(cuModuleLoadDataEx, hipModuleLoadDataEx)(void **module, const char *image, unsigned count, int *options,
                                                  void **values) {
  ENTER;
  if (strcmp(image, "image") == 0 || strstr(image, NAME(".target sm_86", "\177ELF"))) return acquire(module, 1);
  if (count == 2 && options[0] == 5 && options[1] == 6) snprintf(values[0], (size_t)values[1], "line 1: %s", image);
  return INVALID_IMAGE;
}
int NAME(cuModuleUnload, hipModuleUnload)(void *module) { return release(module); }
int NAME(cuModuleGetFunction, hipModuleGetFunction)(void **function, void *module, const char *name) {
  ENTER;
  *function = module;
  launches = 0;
  return strcmp(name, "add") == 0 ? 0 : NOT_FOUND;
}

int NAME(cuMemAlloc_v2, hipMalloc)(void **memory, size_t bytes) { ENTER; return acquire(memory, bytes); }
int NAME(cuMemFree_v2, hipFree)(void *memory) { return release(memory); }
static int copy(void *to, const void *from, size_t bytes) { ENTER; memcpy(to, from, bytes); return 0; }
int NAME(cuMemcpyHtoD_v2, hipMemcpyHtoD)(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
int NAME(cuMemcpyDtoH_v2, hipMemcpyDtoH)(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
int NAME(cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync)(void *to, void *from, size_t bytes, void *stream) {
  now += 1000;
  return copy(to, from, bytes);
}

// The first launch takes one millisecond, the second two, and so on.
int NAME(cuLaunchKernel, hipModuleLaunchKernel)(void *function, unsigned x, unsigned y, unsigned z, unsigned width,
                                                unsigned height, unsigned depth, unsigned shared, void *stream,
                                                void **parameters, void **extra) {
  ENTER;
  REQUIRE(x == 2 && y == 3 && z == 4 && width == 5 && height == 6 && depth == 7 && !shared && !parameters);
  REQUIRE(extra[0] == (void *)1 && extra[2] == (void *)2 && extra[4] == (void *)END_OF_EXTRA);
  REQUIRE(*(size_t *)extra[3] == 20);
  struct { uint8_t step; uint32_t *data; uint32_t n; } arguments;
  memcpy(&arguments, extra[1], 20);
  for (uint32_t i = 0; i < arguments.n; i++) arguments.data[i] += arguments.step;
  now += ++launches;
  return 0;
}
int NAME(cuCtxSynchronize, hipDeviceSynchronize)(void) { ENTER; return 0; }

int NAME(cuEventCreate, hipEventCreateWithFlags)(void **event, unsigned flags) { ENTER; return acquire(event, 4); }
int NAME(cuEventDestroy_v2, hipEventDestroy)(void *event) { return release(event); }
int NAME(cuEventRecord, hipEventRecord)(float *event, void *stream) { ENTER; *event = now; return 0; }
int NAME(cuEventSynchronize, hipEventSynchronize)(float *event) { ENTER; return 0; }
int NAME(cuEventElapsedTime, hipEventElapsedTime)(float *out, float *start, float *end) {
  ENTER;
  *out = *end - *start;
  return 0;
}
