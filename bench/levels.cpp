// clfold_levels [LIBRARY] times the header's sums on the device's own back end, against CUB's in
// the library built from peers/cub_levels.cu, the portable back end, and the driver's
// work_group_reduce_add.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <map>

#include "with_opencl.hpp"

namespace clfold::bench {
namespace {

using checking::require;

constexpr int group_size = 256;
constexpr int rounds = 128;  // few enough that f32 totals are exact
constexpr int launches = 5;
constexpr std::array forms{"subgroup", "group", "fixed"};

struct Case {
  std::size_t form;
  bool integers;
  int groups;

  [[nodiscard]] int width() const { return form == 0 ? 32 : group_size; }

  void check(std::string_view who, double result) const {
    const double expected = width() * rounds * (3.5 + (rounds - 1) / 2.0);
    if (result != expected)
      throw std::runtime_error(fmt::format("{} gave {}, not {}", who, result, expected));
  }
};

/// Returns microseconds a launch. It is empty if the contender cannot run the case.
using Timer = std::function<double()>;

ProgramDesc program_for(const Case& c, const std::string& sum) {
  const std::map<std::string_view, std::string> files{
#include "embedded_benchmarks.inc"
  };
  return {.source = files.at("levels.cl"),
          .file = "levels.cl",
          .defines = {{"GROUP_SIZE", std::to_string(group_size)},
                      {"SUM", sum},
                      {"WIDTH", std::to_string(c.width())},
                      {"TYPE", c.integers ? "int" : "float"},
                      {"TYPE_NAME", c.integers ? "s32" : "f32"}}};
}

Timer timer_of(const Engine& engine, const cl::Program& program, const Case& c) {
  const std::size_t work_items = static_cast<std::size_t>(c.groups) * group_size;
  const cl::Buffer out = checking::cl_upload(engine, checking::Bytes(4 * work_items));
  cl::Kernel kernel(program, "sums");
  kernel.setArg(0, out);
  kernel.setArg(1, rounds);
  return [=, queue = cl::CommandQueue(engine.queue(), true)] {
    const auto run = [&](int times) {
      for (int i = 0; i < times; ++i)
        require(queue.enqueueNDRangeKernel(kernel, cl::NullRange, work_items, group_size),
                "launching");
      require(queue.finish(), "running");
    };
    run(1);
    const auto start = std::chrono::steady_clock::now();
    run(launches);
    const std::chrono::duration<double, std::micro> elapsed =
        std::chrono::steady_clock::now() - start;
    std::int32_t first = 0;
    require(queue.enqueueReadBuffer(out, CL_TRUE, 0, sizeof first, &first), "reading");
    c.check(engine.target().name,
            c.integers ? static_cast<double>(first) : std::bit_cast<float>(first));
    return elapsed.count() / launches;
  };
}

Timer header_timer(const Engine& engine, const Case& c) {
  if (c.form == 0 && engine.target().subgroup_size < 32) return {};
  return timer_of(engine, cl::Program(engine.build(program_for(c, forms.at(c.form))).get(), true),
                  c);
}

Timer driver_timer(const Engine& engine, const Case& c) {
  const cl::Program program(cl::Context(engine.context(), true),
                            generate(program_for(c, "driver"), Target()));
  return c.form == 1 && program.build("-cl-std=CL2.0 -w") == CL_SUCCESS
             ? timer_of(engine, program, c)
             : Timer();
}

Timer cub_timer(void* library, const Case& c) {
  if (library == nullptr) return {};
  const auto sums = reinterpret_cast<double (*)(int, bool, int, int, int, double*)>(
      dlsym(library, "cub_level_sums"));
  return [=] {
    double result = 0;
    const double time =
        sums(static_cast<int>(c.form), c.integers, c.groups, rounds, launches, &result);
    c.check("CUB", result);
    return time;
  };
}

/// The contenders take turns, and each gets the median of its rounds.
void print_row(const Case& c, const std::vector<Timer>& timers) {
  std::vector<std::vector<double>> times(timers.size());
  for (int round = 0; round < 7; ++round) {
    for (std::size_t t = 0; t < timers.size(); ++t) {
      if (timers[t]) times[t].push_back(timers[t]());
    }
  }
  fmt::print("{:9} {}", forms.at(c.form), c.integers ? "s32" : "f32");
  for (std::vector<double>& each : times) {
    std::ranges::sort(each);
    fmt::print(" {:>10}", each.empty() ? "-" : fmt::format("{:.1f}", each[each.size() / 2]));
  }
  fmt::print("\n");
}

void run(const char* cub_path) {
  void* cub = cub_path != nullptr ? dlopen(cub_path, RTLD_NOW) : nullptr;
  if (cub_path != nullptr && cub == nullptr) throw std::runtime_error(dlerror());
  const Engine own;
  const Engine portable(own.context(), own.device().id, {.target = "generic-gpu"});
  const int groups = own.target().compute_units * (own.target().cpu ? 8 : 256);
  fmt::print("{} on {}: microseconds for {} groups of {} to sum {} times\n", own.device().name,
             own.device().platform, groups, group_size, rounds);
  fmt::print("{:13} {:>10} {:>10} {:>10} {:>10}\n", "", "clfold", "CUB", "portable", "driver");
  for (std::size_t form = 0; form < forms.size(); ++form) {
    for (const bool integers : {false, true}) {
      const Case c{form, integers, groups};
      print_row(c, {header_timer(own, c), cub_timer(cub, c), header_timer(portable, c),
                    driver_timer(own, c)});
    }
  }
}

}  // namespace
}  // namespace clfold::bench

int main(int argc, char** argv) {
  try {
    clfold::bench::run(argc > 1 ? argv[1] : nullptr);
  } catch (const std::exception& error) {
    fmt::print(stderr, "clfold_levels: {}\n", error.what());
    return 1;
  }
}
