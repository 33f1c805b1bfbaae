// Measures what an application waits for: a first result from the compiler, the disk cache and a
// bundle, and `create` from memory. An argument names a bundle to use in place of the driver's own.
// Turn the driver's cache off; docs/performance.md says how.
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

const clfold::ReductionDesc sum_desc{.src = {clfold::Type::f32, {elements}}};

/// In a new engine, whose context is not timed. With `jit` off, the kernel cannot be compiled.
void time_first_result(std::string_view what, clfold::EngineOptions options,
                       const std::filesystem::path& bundle = {}) {
  options.log_level = clfold::LogLevel::warning;
  double time = microseconds([&] {
    if (!bundle.empty()) options.bundles.emplace_back(bundle);
  });
  const clfold::Engine engine(options);
  const std::vector<float> ones(elements, 1);
  float sum = 0;
  time += microseconds([&] { engine.create(sum_desc).run(std::span(ones), std::span(&sum, 1)); });
  if (sum != elements) throw std::runtime_error("the sum is wrong");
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

int main(int argc, char** argv) try {
  const clfold::CacheOptions cache{
      std::filesystem::temp_directory_path() / fmt::format("clfold-{}", std::random_device()()),
      1 << 30};
  const clfold::CacheOptions no_cache{.max_bytes = 0};
  time_first_result("first result, compiled", {.cache = no_cache});
  time_first_result("first result, compiled and stored", {.cache = cache});
  time_first_result("first result, from disk", {.cache = cache, .jit = false});
  const std::filesystem::path bundle = argc > 1 ? argv[1] : cache.dir / "sum.bundle";
  if (argc == 1) clfold::precompile({{.desc = sum_desc}}).save(bundle);
  time_first_result("first result, from a bundle", {.cache = no_cache, .jit = false}, bundle);
  std::filesystem::remove_all(cache.dir);
  time_create();
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
