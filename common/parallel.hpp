#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace clfold {

/// Calls work(i) for each i below `count`, on all cores. Passes on an exception of any call.
void in_parallel(std::size_t count, const auto& work) {
  const std::size_t threads = std::max(std::thread::hardware_concurrency(), 1U);
  const std::size_t batch = 1 + count / threads / 64;
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> all(std::min(threads, count));
  for (std::future<void>& each : all) {
    each = std::async(std::launch::async, [&] {
      for (std::size_t first = next.fetch_add(batch); first < count;
           first = next.fetch_add(batch)) {
        for (std::size_t i = first; i < std::min(first + batch, count); ++i) work(i);
      }
    });
  }
  for (std::future<void>& each : all) each.get();
}

}  // namespace clfold
