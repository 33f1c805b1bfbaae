#include "plan/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "transformed.hpp"

namespace clfold {

const Phase& main_phase(const Plan& plan) {
  return *std::find_if(plan.phases.begin(), plan.phases.end() - 1, [](const Phase& phase) {
    return info(phase.config.schedule).role != ScheduleRow::prepares;
  });
}

bool needs_zeros(const Plan& plan) { return family_of(main_phase(plan).config).needs_zeros; }

std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase) {
  Struct launch(phase.config.index_bits);
  family_of(phase.config).launch(plan, phase, parameters, launch);
  return launch.bytes();
}

std::vector<Binding> bindings(const Plan& plan, const Phase& phase) {
  return transformed(family_of(phase.config).arguments(plan, phase), &Argument::binding);
}

Signature::Signature(const KernelConfig& config) {
  const Family& family = family_of(config);
  const Plan blank{{{.nest = {.kept = {{}}, .reduced = {{}}}, .config = config}}};
  for (const Argument& argument : family.arguments(blank, blank.phases[0])) {
    parameters += fmt::format("{0}{1}, long {1}_offset,\n    ", argument.type, argument.name);
    sizes.insert(sizes.end(), {sizeof(void*), sizeof(std::int64_t)});
  }
  Struct launch(config.index_bits, true);
  family.launch(blank, blank.phases[0], nullptr, launch);
  launch_type = launch.declaration("launch_t");
  parameters += "const launch_t launch";
  sizes.push_back(launch.bytes().size());
}

}  // namespace clfold
