// CUB's DeviceSegmentedReduce, for sums of f32 by offsets.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cub/device/device_segmented_reduce.cuh>

#include "peer.hpp"

void time_peer(PeerCase& problem) {
  const auto require = [](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  const auto* host = static_cast<const float*>(problem.src);
  const thrust::device_vector<float> src(host, host + problem.src_bytes / sizeof(float));
  const thrust::device_vector<int> offsets(problem.offsets,
                                           problem.offsets + problem.result_count + 1);
  const std::array sources{src, src};
  const std::array lists{offsets, offsets};
  thrust::device_vector<float> dst(problem.result_count);
  std::size_t bytes = 0;
  const auto call = [&](void* temporary, int turn) {
    const int* starts = lists[turn].data().get();
    require(cub::DeviceSegmentedReduce::Sum(temporary, bytes, sources[turn].data().get(),
                                            dst.data().get(), problem.result_count, starts,
                                            starts + 1));
  };
  call(nullptr, 0);
  thrust::device_vector<char> temporary(bytes + 1);
  time_queued(
      problem, [&](int turn) { call(temporary.data().get(), turn); },
      [&] { require(cudaDeviceSynchronize()); });
  const thrust::host_vector<float> sums = dst;
  std::copy(sums.begin(), sums.end(), problem.results);
}
