// Times the problems of a file on several patterns of data, and prints a table. Each problem has
// one dense source. The problems of one type share their data, and their kernels compile in
// parallel. `clfold bench` checks results, which this does not.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "benchmark.hpp"
#include "parallel.hpp"

namespace {

using namespace clfold;
using checking::Bytes;

/// The value of element i of n, from 0 to 1.
using Pattern = std::function<double(std::size_t i, std::size_t n)>;

const std::map<std::string, Pattern> patterns{
    {"random",
     [](auto i, auto) {
       return static_cast<double>(std::hash<double>()(static_cast<double>(i)) >> 11) * 0x1p-53;
     }},
    {"sorted", [](auto i, auto n) { return static_cast<double>(i) / static_cast<double>(n); }},
    {"reversed",
     [](auto i, auto n) { return 1 - static_cast<double>(i) / static_cast<double>(n); }},
    {"constant", [](auto, auto) { return 0.5; }},
    {"two-valued", [](auto i, auto) { return static_cast<double>(i % 2); }},
    {"periodic", [](auto i, auto) { return static_cast<double>(i % 4096) / 4096; }}};

Bytes data_for(Type type, std::size_t bytes, const Pattern& pattern) {
  constexpr std::size_t levels = 1 << 22;
  const std::size_t size = size_of(type);
  Bytes table(levels * size);  // since storing a number in any type is slow
  in_parallel(levels, [&](std::size_t level) {
    const checking::Real value = static_cast<checking::Real>(level) / levels;
    checking::store(checking::is_float(type) ? 2 * value - 0.5L : 127 * value, type,
                    &table[level * size]);
  });
  Bytes data(bytes);
  in_parallel(bytes / size, [&](std::size_t i) {
    const auto level = static_cast<std::size_t>(pattern(i, bytes / size) * (levels - 1));
    std::memcpy(&data[i * size], &table[level * size], size);
  });
  return data;
}

void time_all(const Engine& engine, const std::vector<Problem>& problems,
              const std::string& pattern) {
  std::vector<std::optional<Reduction>> reductions(problems.size());
  in_parallel(problems.size(), [&](std::size_t i) {
    reductions[i] = engine.create(problems[i].desc, problems[i].pins);
  });
  std::size_t largest = 0;
  for (const Problem& problem : problems)
    largest = std::max(largest, buffer_bytes(problem.desc.src));
  const checking::Rotation rotation(
      engine, {data_for(problems[0].desc.src.type, largest, patterns.at(pattern))});
  checking::Benchmark benchmark(engine, true);
  // One ceiling serves all. The first problem says whether it is a read, or a copy of twice the
  // bytes.
  const bool copied = problems[0].desc.alg.applies();
  const Reduction count = engine.create({.alg = copied ? Alg::quantize : Alg::count,
                                         .src = {Type::u8, {static_cast<std::int64_t>(largest)}}});
  const std::size_t copies = rotation.copies.size();
  const double read =
      checking::time_in_turns(engine, {benchmark.ceiling(count, rotation)}, copies, {3, 2000})[0];
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const ReductionDesc& desc = problems[i].desc;
    std::size_t bytes = buffer_bytes(desc.src);
    for (std::size_t output = 0; output < desc.output_count(); ++output)
      bytes += buffer_bytes(destination(desc, output));
    const std::vector<checking::Trial> trials = rotation.trials(engine, *reductions[i]);
    const auto call = [&](std::size_t turn) { trials[turn % copies].enqueue(); };
    fmt::print(
        "{},{},{:.1f},{:.1f}\n", problems[i].name, pattern,
        checking::time_in_turns(engine, {call}, copies, {3, 1500})[0],
        read * static_cast<double>(bytes) / static_cast<double>(copied ? 2 * largest : largest));
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    fmt::print(stderr,
               "usage: clfold_patterns PROBLEMS.json "
               "random|sorted|reversed|constant|two-valued|periodic...\n");
    return 2;
  }
  std::map<Type, std::vector<Problem>> by_type;
  for (const Problem& problem : read_problems(argv[1]))
    by_type[problem.desc.src.type].push_back(problem);
  const Engine engine;
  fmt::print("case,pattern,clfold_us,ceiling_us\n");
  for (const char* pattern : std::span(argv + 2, argv + argc)) {
    for (const auto& some : by_type) time_all(engine, some.second, pattern);
  }
}
