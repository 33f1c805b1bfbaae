// Measures what an application waits for: a first result from the compiler and from the disk cache,
// and `create` from memory. Turn the driver's own cache off; docs/performance.md says how.
#include <fmt/format.h>

#include <chrono>
#include <clfold/clfold.hpp>
#include <random>

namespace {

constexpr std::int64_t elements = 65536;

template <class Action>
double microseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// In a new engine, whose context is not timed.
void time_first_result(std::string_view what, const clfold::CacheOptions& cache, bool from_disk) {
  const clfold::Engine engine({.cache = cache, .log_level = clfold::LogLevel::warning});
  const std::vector<float> ones(elements, 1);
  float sum = 0;
  const double time = microseconds([&] {
    engine.create({.src = {clfold::Type::f32, {elements}}})
        .run(std::span(ones), std::span(&sum, 1));
  });
  if (sum != elements) throw std::runtime_error("the sum is wrong");
  if (from_disk != (engine.stats().compiled == 0)) throw std::runtime_error("the cache misbehaved");
  fmt::print("{:40} {:10.1f} ms\n", what, time / 1000);
}

void time_create() {
  constexpr int calls = 100000;
  const clfold::Engine engine({.cache = {.max_bytes = 0}});
  const auto create_all = [&] {
    for (std::int64_t i = 0; i < calls; ++i) {
      static_cast<void>(
          engine.create({.src = {clfold::Type::f32, {10000 + i, 1024}}, .axes = {1}}));
    }
  };
  create_all();
  fmt::print("{:40} {:10.1f} us\n", "create, a new shape from memory",
             microseconds(create_all) / calls);
  fmt::print("on {}\n", engine.device().name);
}

}  // namespace

int main() try {
  const clfold::CacheOptions cache{
      std::filesystem::temp_directory_path() / fmt::format("clfold-{}", std::random_device()()),
      1 << 30};
  time_first_result("first result, compiled", {.max_bytes = 0}, false);
  time_first_result("first result, compiled and stored", cache, false);
  time_first_result("first result, from disk", cache, true);
  std::filesystem::remove_all(cache.dir);
  time_create();
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
