// Times a streamed sum of 4 GiB of pageable host memory, in turns with the two copies that bound
// it: from that memory to pinned memory on all threads, and from pinned memory to the device.
#include <fmt/format.h>

#include <cstring>
#include <thread>

#include "timing.hpp"

int main() {
  using namespace clfold;
  constexpr std::size_t elements = 1 << 30;
  constexpr std::size_t piece = 1 << 26;  // elements
  const Engine engine;
  const std::vector<float> host(elements, 0.5F);
  const checking::PinnedCopy pinned(engine, 4 * piece);
  std::array<float, 1> total{};

  const auto send = [&](std::size_t) {
    for (std::size_t at = 0; at < elements; at += piece) pinned.enqueue();
  };
  const auto copy = [&](std::size_t) {
    const std::size_t count = std::thread::hardware_concurrency();
    const std::size_t share = piece / count;
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      threads.emplace_back([&, i] {
        for (std::size_t at = i * share; at < elements; at += piece)
          std::memcpy(pinned.host() + 4 * i * share, &host[at], 4 * share);
      });
    }
  };
  const auto stream = [&](std::size_t) {
    engine.stream({.src = {Type::f32, {elements}}}, {host}, {total});
  };
  const std::vector<double> times =
      checking::time_in_turns(engine, {send, copy, stream}, 1, {5, 0});
  const auto rate = [](double microseconds) { return 4e-3 * elements / microseconds; };
  fmt::print(
      "{}: a pinned copy at {:.1f} GB/s, a threaded memcpy at {:.1f} GB/s, and streaming at {:.1f} "
      "GB/s, which is {:.0f}% of the lower\n",
      engine.device().name, rate(times[0]), rate(times[1]), rate(times[2]),
      100 * std::max(times[0], times[1]) / times[2]);
  return total[0] == static_cast<float>(elements) / 2 ? 0 : 1;
}
