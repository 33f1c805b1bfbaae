#include <doctest/doctest.h>

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

#include "memory_cache.hpp"

namespace clfold::test::cache_test {
namespace {

TEST_SUITE_BEGIN("cache");

TEST_CASE("the least recently used value goes first") {
  MemoryCache<int, int> cache(2);
  int made = 0;
  const auto get = [&](int key) { return cache.get(key, [&] { return ++made; }); };
  CHECK(std::vector{get(1), get(2), get(1), get(3), get(1), get(2)} ==
        std::vector{1, 2, 1, 3, 1, 4});
  CHECK(cache.hits() == 2);
}

TEST_CASE("a failure is not remembered") {
  MemoryCache<int, int> cache(2);
  CHECK_THROWS_WITH(cache.get(1, []() -> int { throw std::runtime_error("no"); }), "no");
  CHECK(cache.get(1, [] { return 5; }) == 5);
}

TEST_CASE("a value that is being made is not evicted") {
  MemoryCache<int, int> cache(1);
  const int made = cache.get(1, [&] { return cache.get(2, [] { return 10; }) + 1; });
  CHECK(cache.get(1, [] { return 0; }) == made);
}

TEST_CASE("each key is made once, and different keys side by side") {
  MemoryCache<int, int> cache(8);
  std::latch both_making(2);
  std::atomic<int> total = 0;
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&, key = i % 2] {
      total += cache.get(key, [&] {
        both_making.arrive_and_wait();
        return key + 1;
      });
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(total == 12);
  CHECK(cache.hits() == 6);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::cache_test
