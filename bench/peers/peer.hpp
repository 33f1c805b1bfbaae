// What bench/compare.py calls in each library that it loads.
#pragma once

#include <algorithm>
#include <array>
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
  /// Times round(state, calls) in turns with the other contenders. A round returns false if it
  /// fails.
  void (*take_turns)(bool (*round)(void* state, int calls), void* state);
  int calls_at_once;  ///< that a call of the contender stands for; it may raise this from 1
  const std::int32_t* offsets;  ///< of segments, one more than the results; or null

  [[nodiscard]] bool is(std::string_view its_alg) const { return alg == its_alg; }
  [[nodiscard]] bool has(std::string_view its_type) const { return type == its_type; }
};

/// No exception may reach Python.
template <class Action>
bool succeeds(Action action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return false;
  }
}

/// Fills in the results. A peer that has no such reduction takes no turns.
void time_peer(PeerCase& problem);

/// Takes turns. A round queues call(0) and call(1) alternately, and then calls wait().
template <class Call, class Wait>
void time_queued(const PeerCase& problem, Call call, Wait wait) {
  int turn = 0;
  auto round = [&](int calls) {
    return succeeds([&] {
      for (int i = 0; i < calls; ++i) call(turn ^= 1);
      wait();
    });
  };
  problem.take_turns(
      [](void* state, int calls) { return (*static_cast<decltype(round)*>(state))(calls); },
      &round);
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each library has one file
extern "C" __attribute__((visibility("default"))) bool run_peer(PeerCase* problem) {
  return succeeds([&] { time_peer(*problem); });
}
