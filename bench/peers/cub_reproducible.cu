// Times CUB's sums of 2^28 f32: its usual one, and the one with the same bits on every GPU. The
// latter needs CCCL 3.1 or later.
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cub/device/device_reduce.cuh>

int main() {
  constexpr int count = 1 << 28;
  thrust::device_vector<float> first(count), total(1);
  thrust::tabulate(first.begin(), first.end(),
                   [] __device__(unsigned i) { return (i * 2654435761U >> 8) * 0x1p-23F - 0.5F; });
  const thrust::device_vector<float> second = first;
  // These calls allocate from the stream's pool, which must then keep its memory.
  cudaMemPool_t pool = nullptr;
  std::uint64_t all = UINT64_MAX;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all);
  const auto report = [&](const char* name, auto determinism) {
    const auto call = [&](int turn) {
      const float* src = turn == 0 ? first.data().get() : second.data().get();
      if (cub::DeviceReduce::Sum(src, total.data().get(), count,
                                 cuda::execution::require(determinism)) != cudaSuccess)
        throw std::runtime_error("CUB failed");
    };
    std::array<double, 7> times{};
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      for (int i = 0; i < 32; ++i) call(i % 2);
      cudaDeviceSynchronize();
      time = (std::chrono::steady_clock::now() - start) /
             std::chrono::duration<double, std::micro>(32);
    }
    std::sort(times.begin(), times.end());
    std::printf("CUB %d, %s: %.1f us, for a sum of %.9g\n", CUB_VERSION, name, times[3],
                float{total[0]});
  };
  report("run to run", cuda::execution::determinism::run_to_run);
  report("GPU to GPU", cuda::execution::determinism::gpu_to_gpu);
}
