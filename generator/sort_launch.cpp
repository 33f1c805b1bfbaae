#include "sort_launch.hpp"

#include <algorithm>
#include <bit>

#include "launch.hpp"
#include "nest.hpp"
#include "packer.hpp"
#include "ragged_schedules.hpp"

namespace clfold {
namespace {

constexpr int launches_a_pass = 3;

int passes_of(const Phase& phase) {
  const auto bins = static_cast<std::uint64_t>(phase.nest.kept.back().extent);
  const auto bits = static_cast<int>(std::bit_width(bins - 1));
  return std::max(static_cast<int>(ceil_div(bits, digit_bits(phase.config))), 1);
}

}  // namespace

int sort_launches(const Phase& phase) { return launches_a_pass * passes_of(phase) + 1; }

SortStep sort_step(const Phase& phase, int launch) {
  return launch + 1 == sort_launches(phase) ? SortStep::find_offsets
                                            : static_cast<SortStep>(launch % launches_a_pass);
}

SortLayout sort_layout(const Plan& plan) {
  const Phase& sort = plan.phases.front();
  const std::int64_t unit = sort.config.index_bits / 8;
  const std::int64_t rows = sort.nest.source_rows;
  const std::int64_t start = static_cast<std::int64_t>(workspace_bytes(main_phase(plan))) / unit;
  const int passes = passes_of(sort);
  SortLayout layout{.pairs = {start, start + (passes > 1 ? 2 * rows : 0)}};
  layout.counts = layout.pairs[1] + 2 * rows;
  layout.offsets = layout.counts + (sort.splits << digit_bits(sort.config));
  layout.indices = layout.pairs.at(static_cast<std::size_t>(passes - 1) % 2) + rows;
  layout.bytes =
      static_cast<std::size_t>((layout.offsets + sort.nest.kept.back().extent + 1 - start) * unit);
  return layout;
}

std::vector<std::byte> sort_values(const Plan& plan, const Phase& phase) {
  const auto launch = static_cast<int>(&phase - plan.phases.data());
  const int pass = std::min(launch / launches_a_pass, passes_of(phase) - 1);
  const SortLayout layout = sort_layout(plan);
  Packer packer(phase.config.index_bits);
  for (const std::int64_t place :
       {layout.pairs.at(pass % 2 == 0 ? 1 : 0), layout.pairs.at(pass % 2 == 0 ? 0 : 1),
        layout.counts, layout.offsets})
    packer.put(place);
  packer.put_indices({phase.nest.source_rows, phase.nest.kept.back().extent,
                      plan.phases.front().splits, std::int64_t{pass} * digit_bits(phase.config),
                      static_cast<std::int64_t>(sort_step(phase, launch)) + 1});
  return packer.finish();
}

}  // namespace clfold
