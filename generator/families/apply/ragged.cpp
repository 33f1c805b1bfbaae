// Segments and keys. Their own families fold them, and this schedule then finds each row's record.
#include "families/ragged.hpp"

#include "families/apply/apply.hpp"

namespace clfold::applying {
namespace {

std::vector<KernelConfig> ragged_keys(const KernelConfig& sized, const Request& request) {
  if (!is_folded_before(sized)) return {};
  return {with_loads(sized, request, 1, request.target.cpu ? 32 : 8)};
}

bool lay_out_ragged(Phase& phase, const Request& request) {
  if (!is_folded_before(phase.config)) {
    if (request.pins.global_acc)
      impossible("global_acc none is impossible with schedule apply_ragged; use two_pass");
    return false;
  }
  check_vectors(phase.config, request, false, "to read single elements");
  phase.config = ragged_keys(phase.config, request).front();
  const bool large_blocks = request.target.cpu && request.target.loop_limit == 0;
  phase.block_outputs =
      large_blocks ? least_cpu_elements / phase.config.full_unroll_factor : phase.config.group_size;
  return false;
}

}  // namespace

std::int64_t ragged_tasks(const Phase& phase) {
  return columns_of(phase.nest) * ceil_div(phase.nest.source_rows, phase.config.full_unroll_factor);
}

constexpr ApplySchedule ragged_schedule{
    .row = {.id = Schedule::apply_ragged,
            .name = "apply_ragged",
            .groupings = by(Grouping::segments, Grouping::keys),
            .devices = ScheduleRow::all,
            .blocks =
                [](const Phase& phase) {
                  return ceil_div(ragged_tasks(phase), phase.block_outputs);
                }},
    .suits = [](const Nest&, const KernelConfig&, const Request&) { return true; },
    .keys = ragged_keys,
    .lay_out = lay_out_ragged,
    .write = [](KernelWriter& writer) { writer.add("apply/apply_ragged.cl"); }};

}  // namespace clfold::applying
