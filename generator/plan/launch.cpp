#include "plan/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/structs.hpp"

namespace clfold {

const Phase& main_phase(const Plan& plan) {
  return *std::find_if(plan.phases.begin(), plan.phases.end() - 1, [](const Phase& phase) {
    return info(phase.config.schedule).role != ScheduleRow::prepares;
  });
}

bool needs_zeros(const Plan& plan) {
  return family_of(main_phase(plan).config.schedule).needs_zeros;
}

std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase) {
  Struct launch(phase.config.index_bits, false);
  family_of(phase.config.schedule).launch(plan, phase, parameters, launch);
  return launch.bytes();
}

std::vector<Binding> bindings(const Plan& plan, const Phase& phase) {
  std::vector<Binding> all;
  for (const Argument& argument : family_of(phase.config.schedule).arguments(plan, phase))
    all.push_back(argument.binding);
  return all;
}

Signature::Signature(const KernelConfig& config) {
  const Family& family = family_of(config.schedule);
  const Plan any{{{.nest = {.kept = {{}}, .reduced = {{}}}, .config = config}}};
  for (const Argument& argument : family.arguments(any, any.phases[0])) {
    parameters += fmt::format("{0}{1}, long {1}_offset,\n    ", argument.type, argument.name);
    sizes.insert(sizes.end(), {sizeof(void*), sizeof(std::int64_t)});
  }
  Struct launch(config.index_bits, true);
  family.launch(any, any.phases[0], nullptr, launch);
  launch_type = launch.declaration("launch_t");
  parameters += "const launch_t launch";
  sizes.push_back(launch.bytes().size());
}

}  // namespace clfold
