// Times each problem of a file with its source one element into a vector: once by the pointer or
// byte offset, and once by the descriptor's offset. Usage: clfold_pointers PROBLEMS.json
#include <fmt/format.h>

#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace clfold;
  if (argc != 2) throw std::runtime_error("name a file of problems");
  const Engine engine({.tuning = Tuning()});
  fmt::print("name,by_memory_us,by_descriptor_us\n");
  for (const Problem& problem : read_problems(argv[1])) {
    ReductionDesc moved = problem.desc;
    moved.src.offset += 1;
    checking::Rotation rotation(engine, checking::random_inputs(moved, 1));
    const std::vector<checking::Trial> by_descriptor =
        rotation.trials(engine, engine.create(moved));
    for (checking::DeviceInputs& copy : rotation.copies)
      copy[0].memory = copy[0].from(size_of(moved.src.type));
    const std::vector<checking::Trial> by_memory =
        rotation.trials(engine, engine.create(problem.desc));
    const auto calls = [](const std::vector<checking::Trial>& trials) {
      return [&trials](std::size_t i) { trials[i % trials.size()].enqueue(); };
    };
    const std::vector<double> times = checking::time_in_turns(
        engine, {calls(by_memory), calls(by_descriptor)}, by_memory.size(), {5, 2000});
    fmt::print("{},{:.1f},{:.1f}\n", problem.name, times[0], times[1]);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
