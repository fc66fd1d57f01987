// cub sum|histogram REPEAT FILE: runs CUB on the file's words or bytes.
// Prints the median time in milliseconds, then the words of the result.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#define CHECK(call) check(#call, call)

static void check(const char *call, cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s failed with %s\n", call, cudaGetErrorName(status));
  std::exit(1);
}

int main(int, char **argv) {
  bool is_sum = std::string(argv[1]) == "sum";
  int repeat = std::atoi(argv[2]);
  std::vector<char> input(std::filesystem::file_size(argv[3]));
  std::ifstream(argv[3], std::ios::binary).read(input.data(), input.size());
  std::vector<unsigned> result(is_sum ? 1 : 256);

  void *data, *scratch = nullptr;
  unsigned *out;
  size_t scratch_bytes = 0;
  CHECK(cudaMalloc(&data, input.size()));
  CHECK(cudaMalloc(&out, result.size() * 4));
  CHECK(cudaMemcpy(data, input.data(), input.size(), cudaMemcpyHostToDevice));
  auto run = [&] {
    return is_sum ? cub::DeviceReduce::Sum(scratch, scratch_bytes, (const unsigned *)data, out, int(input.size() / 4))
                  : cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, (const unsigned char *)data, out, 257,
                                                        0, 256, int(input.size()));
  };
  // Without scratch memory, a call only says how much it needs.
  CHECK(run());
  CHECK(cudaMalloc(&scratch, scratch_bytes));

  std::vector<cudaEvent_t> events(2 * repeat);
  for (cudaEvent_t &event : events) CHECK(cudaEventCreate(&event));
  CHECK(run());
  for (int i = 0; i < repeat; i++) {
    CHECK(cudaEventRecord(events[2 * i]));
    CHECK(run());
    CHECK(cudaEventRecord(events[2 * i + 1]));
  }
  CHECK(cudaMemcpy(result.data(), out, result.size() * 4, cudaMemcpyDeviceToHost));
  std::vector<float> times(repeat);
  for (int i = 0; i < repeat; i++) CHECK(cudaEventElapsedTime(&times[i], events[2 * i], events[2 * i + 1]));
  std::sort(times.begin(), times.end());

  std::printf("%f", (times[repeat / 2] + times[(repeat - 1) / 2]) / 2);
  for (unsigned word : result) std::printf(" %u", word);
}
