#include "plan/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "families/keys.hpp"
#include "text/structs.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

Struct launch_struct(const Parameters* parameters, const Plan& plan, const Phase& phase,
                     bool with_text) {
  Struct launch(phase.config.index_bits, with_text);
  family_of(phase.config).launch(plan, phase, parameters, launch);
  end_launch(launch);
  return launch;
}

}  // namespace

void end_launch(Struct& launch) {
  launch.longs({{"end", 0}}, "leaves no padding at the end, which Mesa 22 would not count");
}

const Phase& main_phase(const Plan& plan) {
  return *std::find_if(plan.phases.begin(), plan.phases.end() - 1, [](const Phase& phase) {
    return info(phase.config.schedule).role != ScheduleRow::prepares &&
           !folds_to_apply(phase.config);
  });
}

bool needs_zeros(const Plan& plan) { return family_of(main_phase(plan).config).needs_zeros; }

std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase) {
  return launch_struct(parameters, plan, phase, false).bytes();
}

std::vector<Binding> bindings(const Plan& plan, const Phase& phase) {
  return transformed(family_of(phase.config).arguments(plan, phase), &Argument::binding);
}

bool launch_needs_buffer(std::size_t buffers, std::size_t launch_bytes, const Target& target) {
  return std::cmp_greater(16 * buffers + launch_bytes, target.parameter_bytes);
}

Signature::Signature(const KernelConfig& config, const Target& target) {
  const Family& family = family_of(config);
  const Plan blank{{{.nest = {.kept = {{}}, .reduced = {{}}}, .config = config}}};
  for (const Argument& argument : family.arguments(blank, blank.phases[0])) {
    parameters += fmt::format("{0}{1}, long {1}_offset,\n    ", argument.type, argument.name);
    sizes.insert(sizes.end(), {sizeof(void*), sizeof(std::int64_t)});
  }
  const Struct launch = launch_struct(nullptr, blank, blank.phases[0], true);
  launch_type = launch.declaration("launch_t");
  if (family.plain_parameters != nullptr) {
    const std::vector<PlainParameter> plain = family.plain_parameters(config, target);
    parameters +=
        fmt::format("{}", fmt::join(transformed(plain, &PlainParameter::declaration), ",\n    "));
    std::ranges::transform(plain, std::back_inserter(sizes), &PlainParameter::bytes);
    return;
  }
  if (!launch_needs_buffer(sizes.size() / 2, launch.bytes().size(), target)) {
    parameters += "const launch_t launch";
    sizes.push_back(launch.bytes().size());
    return;
  }
  parameters += "const global launch_t *launch_buffer";
  first_statement =
      "  // launch_t is too large for an argument. A null buffer stands for a launch of nothing.\n"
      "  const launch_t launch = launch_buffer ? *launch_buffer : (launch_t){0};\n";
  sizes.push_back(sizeof(void*));
}

}  // namespace clfold
