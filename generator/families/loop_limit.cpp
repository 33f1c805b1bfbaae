#include "families/loop_limit.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

/// The most turns of loops that folding one element takes. Even a loop that is skipped takes one.
constexpr std::int64_t turns_a_step = 5;
/// Starting and finishing an output take as long as folding this many elements.
constexpr std::int64_t steps_an_output = 32;

std::int64_t steps_a_group(const Phase& phase, const Target& target) {
  return target.loop_limit / turns_a_step * phase.config.group_size;
}

}  // namespace

std::int64_t fit_loop_limit(Phase& phase, const Target& target, std::int64_t steps) {
  if (target.loop_limit == 0) return 1;
  const std::int64_t half = steps_a_group(phase, target) / 2;  // the other half is for merging
  if (target.cpu)
    phase.block_outputs =
        std::clamp<std::int64_t>(half / (steps + steps_an_output), 1, phase.block_outputs);
  return std::max<std::int64_t>(
      ceil_div(steps, std::max<std::int64_t>(half / phase.block_outputs, 1)), 1);
}

void check_loop_limit(const Phase& phase, const Target& target, std::int64_t steps) {
  if (target.loop_limit == 0) return;
  const std::int64_t outputs = ceil_div(blocks_of(phase), phase.groups) * phase.block_outputs;
  if (ceil_div(steps, phase.splits) + phase.splits <= steps_a_group(phase, target) / outputs)
    return;
  impossible(
      "this problem is too large for schedule {}, since the driver stops a work-item after {} "
      "turns of its loops; {}",
      to_string(phase.config.schedule), target.loop_limit,
      target.cpu ? "use target generic-gpu, or another device" : "use another device");
}

}  // namespace clfold
