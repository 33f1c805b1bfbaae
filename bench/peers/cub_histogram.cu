// CUB's histogram of f32 in equal bins from 0 to 1.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cub/device/device_histogram.cuh>

#include "peer.hpp"

void time_peer(PeerCase& problem) {
  const auto require = [](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  const float* host = static_cast<const float*>(problem.src);
  const int count = problem.src_bytes / sizeof(float), edges = problem.result_count + 1;
  thrust::device_vector<float> first(host, host + count), second = first;
  thrust::device_vector<unsigned> dst(problem.result_count);
  std::size_t bytes = 0;
  const auto call = [&](void* temporary, int turn) {
    require(cub::DeviceHistogram::HistogramEven(temporary, bytes,
                                                (turn == 0 ? first : second).data().get(),
                                                dst.data().get(), edges, 0.0F, 1.0F, count));
  };
  call(nullptr, 0);
  thrust::device_vector<char> temporary(bytes + 1);
  time_queued(
      problem, [&](int turn) { call(temporary.data().get(), turn); },
      [&] { require(cudaDeviceSynchronize()); });
  const thrust::host_vector<unsigned> counts = dst;
  std::copy(counts.begin(), counts.end(), problem.results);
}
