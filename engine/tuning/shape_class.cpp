#include "tuning/shape_class.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "plan/key_names.hpp"
#include "plan/nest.hpp"
#include "plan/planner.hpp"

namespace clfold {
namespace {

std::string axes_class(const std::vector<NestAxis>& axes) {
  const auto octave = [](std::int64_t n) { return std::bit_width(static_cast<std::uint64_t>(n)); };
  return fmt::format(" {} {} {} {}", axes.size(), std::min<std::int64_t>(axes[0].src_stride, 2),
                     octave(axes[0].extent), octave(volume(axes)));
}

}  // namespace

std::string computation_class(const CheckedDesc& problem) {
  const KernelConfig what = computation(problem, Target());
  return fmt::format("{} {}", std::hash<KernelConfig>()(what), to_string(problem.desc.order));
}

std::string shape_class(const CheckedDesc& problem) {
  if (!problem.has_results()) return "empty";
  const Nest nest = make_nest(problem);
  const auto lanes = static_cast<std::int64_t>(16 / size_of(problem.desc.input(nest.lead).type));
  bool aligned = nest.src_offset() % lanes == 0;
  for (const auto* axes : {&nest.kept, &nest.reduced}) {
    for (const NestAxis& axis : *axes)
      aligned = aligned && (axis.src_stride == 1 ? axis.extent : axis.src_stride) % lanes == 0;
  }
  return fmt::format("{} {} {}{}{} {}", computation_class(problem),
                     faster(nest.reduced[0], nest.kept[0]), aligned, axes_class(nest.kept),
                     axes_class(nest.reduced),
                     std::bit_width(static_cast<std::uint64_t>(nest.source_rows)));
}

}  // namespace clfold
