#include <fmt/format.h>

#include <ostream>

#include "families/keys.hpp"
#include "plan/key_names.hpp"

namespace clfold {
namespace {

std::string axes_text(const std::vector<NestAxis>& axes, const KernelConfig& config) {
  std::string text;
  for (const NestAxis& axis : axes) {
    text += fmt::format("{}{} (src stride {}", text.empty() ? "" : " x ", axis.extent,
                        fmt::join(std::span(axis.input_strides).first(sources_of(config)), "/"));
    if (axis.dst_strides[0] != 0) {
      text += fmt::format(", dst stride {}",
                          fmt::join(std::span(axis.dst_strides).first(config.outputs.size()), "/"));
    }
    if (axis.index_stride != 0) text += fmt::format(", index stride {}", axis.index_stride);
    text += ')';
  }
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Plan& plan) {
  if (plan.phases.empty()) return out << "no launch: the destination is empty\n";
  constexpr std::string_view indent = "           ";
  int number = 0;
  for (const Phase& phase : plan.phases) {
    out << fmt::format("phase {} of {}\n", ++number, plan.phases.size())
        << fmt::format("  kept     {}\n", axes_text(phase.nest.kept, phase.config))
        << fmt::format("  reduced  {}\n", axes_text(phase.nest.reduced, phase.config))
        << fmt::format("  key      {}",
                       wrap_fields(fields(phase.config), indent).substr(indent.size()))
        << fmt::format("  launch   {} x {} groups of {}, for {} x {} outputs\n", phase.groups,
                       phase.splits, phase.config.group_size,
                       family_of(phase.config.schedule).blocks(phase), phase.block_outputs);
    for (const std::string_view reason : phase.reasons) out << "  why      " << reason << '\n';
  }
  return out << fmt::format("workspace  {} bytes\n", plan.workspace_bytes);
}

}  // namespace clfold
