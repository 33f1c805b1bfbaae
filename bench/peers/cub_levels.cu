// CUB's side of clfold_levels, which loads it at run time.
#include <chrono>
#include <cub/cub.cuh>

namespace {

constexpr int group_size = 256;

enum Form { subgroup, group, fixed };

// The loop of bench/levels.cl. `fixed` takes two temporaries in turn, and so needs no second
// barrier.
template <class T, Form form>
__global__ __launch_bounds__(group_size) void sums(T* out, int rounds) {
  using Warp = cub::WarpReduce<T>;
  using Block = cub::BlockReduce<T, group_size>;
  __shared__ typename Warp::TempStorage for_warp[group_size / 32];
  __shared__ typename Block::TempStorage for_block[2];
  const auto sum = [&](T x, int turn) {
    if (form == subgroup) return Warp(for_warp[threadIdx.x / 32]).Sum(x);
    x = Block(for_block[form == fixed ? turn : 0]).Sum(x);
    if (form == group) __syncthreads();
    return x;
  };
  T x = threadIdx.x % 8;
  T total = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; round += 2) {
    total += sum(x, 0);
    total += sum(x + 1, 1);
    x += 2;
  }
  constexpr int width = form == subgroup ? 32 : group_size;
  if (threadIdx.x % width == 0) out[(blockIdx.x * group_size + threadIdx.x) / width] = total;
}

template <class T>
double time_sums(int form, int groups, int rounds, int launches, double* first_result) {
  void (*const kernels[])(T*, int) = {sums<T, subgroup>, sums<T, group>, sums<T, fixed>};
  T* out = nullptr;
  cudaMalloc(&out, sizeof(T) * groups * group_size / 32);
  kernels[form]<<<groups, group_size>>>(out, rounds);
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) kernels[form]<<<groups, group_size>>>(out, rounds);
  const bool ran = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  const std::chrono::duration<double, std::micro> elapsed =
      std::chrono::steady_clock::now() - start;
  T first = 0;
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  *first_result = ran ? first : -1;
  cudaFree(out);
  return elapsed.count() / launches;
}

}  // namespace

/// Microseconds a launch.
extern "C" double cub_level_sums(int form, bool integers, int groups, int rounds, int launches,
                                 double* first_result) {
  return (integers ? time_sums<int> : time_sums<float>)(form, groups, rounds, launches,
                                                        first_result);
}
