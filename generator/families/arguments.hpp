// The arguments and launch values that kernels of every family take.
#pragma once

#include "families/family.hpp"
#include "text/structs.hpp"

namespace clfold {

/// The sources, the destinations, and the post-ops' tensors. Those are the call's inputs from
/// `first_tensor` on.
std::vector<Argument> tensor_arguments(const Phase& phase, bool with_sources,
                                       std::size_t first_tensor);

Argument workspace_argument();

/// The statements that make `sink` and `source` of the arguments.
std::string sink_and_source(const KernelConfig& config, bool with_sources);

/// An offset_t: how far each source moves for one step along the axis.
Struct::Values source_strides(const NestAxis& axis, const KernelConfig& config);

/// An array of axis_t, for layers/nest.cl.
void add_axes(Struct& launch, std::string_view name, const std::vector<NestAxis>& axes, int rank,
              const KernelConfig& config);

void add_dst_strides(Struct& launch, const Phase& phase);
void add_params(Struct& launch, const KernelConfig& config, const Parameters* values);
void add_results(Struct& launch, const Plan& plan, const Phase& phase, const Parameters* values);

struct Walk {
  std::int64_t stride = 1;
  std::int64_t run_positions = 0;
  std::int64_t runs = 1;
  std::int64_t edge = 0;

  [[nodiscard]] std::int64_t positions() const { return run_positions * runs; }
};
Walk walk_stacks(const Phase& phase);
void add_shared_launch(Struct& launch, const Plan& plan, const Phase& phase,
                       const Parameters* parameters, const Walk& walk, bool planes,
                       std::int64_t slots, std::int64_t tickets, std::int64_t width);

}  // namespace clfold
