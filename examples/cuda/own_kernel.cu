// clfold's header in a kernel of your own, in CUDA C++. Make the header first:
//   clfold header --target cuda:sm_90 --alg argmax -o clfold.h
#include <cstdio>

#include "clfold.h"

// Adds the squares to `total`, and writes the place of each block's largest element.
__global__ void squares_and_peaks(const float* x, int count, float* total, long* peaks) {
  __shared__ unsigned scratch[CLFOLD_SCRATCH_WORDS(100, clfold_state_argmax_f32)];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float mine = i < count ? x[i] : 0;
  clfold_device_reduce_sum_f32(total, mine * mine, i < count, scratch);
  const clfold_state_argmax_f32 peak =
      clfold_group_reduce_argmax_f32(clfold_map_argmax_f32(mine, i), i < count, scratch);
  if (threadIdx.x == 0) peaks[blockIdx.x] = clfold_finish_argmax_f32(peak, count);
}

struct Data {
  float x[250];
  float total;
  long peaks[3];
};

int main() {
  Data* data = nullptr;
  if (cudaMallocHost(&data, sizeof *data) != cudaSuccess) return 77;  // there is no GPU
  for (int i = 0; i < 250; ++i) data->x[i] = i % 100 == 37 ? 2 : 1;
  data->total = 0;
  squares_and_peaks<<<3, 100>>>(data->x, 250, &data->total, data->peaks);
  cudaDeviceSynchronize();
  std::printf("%g, at %ld, %ld and %ld\n", data->total, data->peaks[0], data->peaks[1],
              data->peaks[2]);
  return data->total == 259 && data->peaks[0] == 37 && data->peaks[2] == 237 ? 0 : 1;
}
