// CUB's DeviceReduce for whole arrays, and DeviceSegmentedReduce for rows. It has nothing for
// columns.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <cub/cub.cuh>

#include "peer.hpp"

namespace {

template <class T>
T* raw(thrust::device_vector<T>& vector) {
  return thrust::raw_pointer_cast(vector.data());
}

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Times call(temporary, its bytes, src, dst), and makes the results of the states by `finish`.
template <class T, class State, class Call, class Finish>
void time_calls(PeerCase& problem, Call call, Finish finish) {
  const T* host = static_cast<const T*>(problem.src);
  thrust::device_vector<T> first(host, host + problem.src_bytes / sizeof(T)), second = first;
  thrust::device_vector<State> dst(problem.result_count);
  std::size_t bytes = 0;
  require(call(nullptr, bytes, raw(first), raw(dst)));
  thrust::device_vector<char> temporary(bytes + 1);
  time_queued(
      problem,
      [&](int turn) {
        require(call(raw(temporary), bytes, raw(turn == 0 ? first : second), raw(dst)));
      },
      [] { require(cudaDeviceSynchronize()); });
  const thrust::host_vector<State> states = dst;
  std::transform(states.begin(), states.end(), problem.results, finish);
}

struct RowStart {
  int width;
  __host__ __device__ int operator()(int row) const { return row * width; }
};

auto row_starts(int width) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{width});
}

/// CUB loads by vectors only from a plain pointer, so `Map` is void wherever it can be.
template <class T, class State, class Map = void, class Combine, class Finish>
void time_fold(PeerCase& problem, Combine combine, State identity, Finish finish) {
  const int width = problem.extents[problem.rank - 1];
  const auto call = [&](void* temporary, std::size_t& bytes, T* src, State* dst) {
    const auto states = [&] {
      if constexpr (std::is_void_v<Map>) {
        return src;
      } else {
        return thrust::make_transform_iterator(src, Map());
      }
    }();
    if (problem.rank == 1)
      return cub::DeviceReduce::Reduce(temporary, bytes, states, dst, width, combine, identity);
    return cub::DeviceSegmentedReduce::Reduce(temporary, bytes, states, dst, problem.result_count,
                                              row_starts(width), row_starts(width) + 1, combine,
                                              identity);
  };
  return time_calls<T, State>(problem, call, finish);
}

template <class T>
void time_argmax(PeerCase& problem) {
  using Pair = cub::KeyValuePair<int, T>;
  const int width = problem.extents[problem.rank - 1];
  const auto call = [&](void* temporary, std::size_t& bytes, T* src, Pair* dst) {
    if (problem.rank == 1)
      return cub::DeviceReduce::ArgMax(temporary, bytes, src, &dst->value, &dst->key, width);
    return cub::DeviceSegmentedReduce::ArgMax(temporary, bytes, src, dst, problem.result_count,
                                              row_starts(width), row_starts(width) + 1);
  };
  return time_calls<T, Pair>(problem, call, [](Pair best) { return best.key; });
}

template <class Sum>
struct Add {
  template <class A, class B>
  __host__ __device__ Sum operator()(A a, B b) const {
    return static_cast<Sum>(a) + static_cast<Sum>(b);
  }
};

struct Square {
  __host__ __device__ float operator()(float x) const { return x * x; }
};

// The quick forms of variance and logsumexp, which would cancel or overflow on other data.
struct Powers {
  __host__ __device__ float2 operator()(float x) const { return {x, x * x}; }
  __host__ __device__ float2 operator()(float2 a, float2 b) const { return {a.x + b.x, a.y + b.y}; }
};

struct Exponential {
  __host__ __device__ float operator()(float x) const { return expf(x); }
};

template <class T, class Sum>
void time_type(PeerCase& problem) {
  const double count = problem.extents[problem.rank - 1];
  const auto same = [](auto x) { return static_cast<double>(x); };
  using Limits = cuda::std::numeric_limits<T>;
  using Plus = std::conditional_t<std::is_same_v<T, Sum>, cuda::std::plus<>, Add<Sum>>;
  if (problem.is("sum")) return time_fold<T, Sum>(problem, Plus(), 0, same);
  if (problem.is("mean"))
    return time_fold<T, Sum>(problem, Plus(), 0, [&](Sum sum) { return sum / count; });
  if (problem.is("min")) return time_fold<T, T>(problem, cuda::minimum<>(), Limits::max(), same);
  if (problem.is("max") || problem.is("any"))
    return time_fold<T, T>(problem, cuda::maximum<>(), Limits::lowest(), same);
  if constexpr (std::is_same_v<Sum, float>) {
    if (problem.is("argmax")) return time_argmax<T>(problem);
    if (problem.is("norm_lp_sum"))
      return time_fold<T, float, Square>(problem, Plus(), 0, [](float s) { return std::sqrt(s); });
    if (problem.is("logsumexp"))
      return time_fold<T, float, Exponential>(problem, Plus(), 0,
                                              [](float s) { return std::log(s); });
    if (problem.is("variance")) {
      return time_fold<T, float2, Powers>(problem, Powers(), {0, 0}, [&](float2 s) {
        return s.y / count - std::pow(s.x / count, 2);
      });
    }
  }
}

}  // namespace

void time_peer(PeerCase& problem) {
  if (problem.rank > 2 || !problem.last_is_reduced) return;
  if (problem.has("f32")) return time_type<float, float>(problem);
  if (problem.has("f64")) return time_type<double, double>(problem);
  if (problem.has("f16")) return time_type<__half, float>(problem);
  if (problem.has("bf16")) return time_type<__nv_bfloat16, float>(problem);
  if (problem.has("s8")) return time_type<signed char, long>(problem);
  if (problem.has("u8") || problem.has("bool")) time_type<unsigned char, long>(problem);
}
