// What bench/compare.py calls in each library that it loads.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string_view>

struct PeerCase {
  const char* json;  ///< the whole problem
  const char* alg;
  const char* type;
  const void* src;  ///< in dense C order
  std::int64_t src_bytes;
  /// The shape, with neighbours merged where both are kept or both reduced.
  std::int64_t rank;
  const std::int64_t* extents;
  bool last_is_reduced;
  double* results;
  std::int64_t result_count;
  double ceiling_microseconds;  ///< set by clfold
  const std::int32_t* offsets;  ///< of segments, one more than the results; or null

  [[nodiscard]] bool is(std::string_view its_alg) const { return alg == its_alg; }
  [[nodiscard]] bool has(std::string_view its_type) const { return type == its_type; }
};

/// Fills in the results, and returns microseconds a call; or 0 if the peer has no such reduction.
double time_peer(PeerCase& problem);

/// The median of 7 rounds of about 10 ms, which queue call(0) and call(1) in turn and then wait().
template <class Call, class Wait>
double time_queued(Call call, Wait wait) {
  const auto round = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call(i % 2);
    wait();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
               .count() /
           calls;
  };
  const double first = round(1);
  const double second = round(1);
  if (std::min(first, second) > 2e5) return std::min(first, second);  // too slow to be worth more
  const int calls = 2 + 2 * static_cast<int>(5000 / round(2));
  std::array<double, 7> times{};
  for (double& time : times) time = round(calls);
  std::sort(times.begin(), times.end());  // NOLINT(modernize-use-ranges): nvcc reads this as C++17
  return times[3];
}

/// Returns -1 after a failure.
// NOLINTNEXTLINE(misc-definitions-in-headers): each library has one file
extern "C" __attribute__((visibility("default"))) double run_peer(PeerCase* problem) {
  try {
    return time_peer(*problem);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return -1;
  }
}
