// The arguments and launch values that kernels of every family take.
#pragma once

#include "families/family.hpp"
#include "text/structs.hpp"

namespace clfold {

/// The sources, the destinations, the post-ops' tensors, and last the workspace.
std::vector<Argument> usual_arguments(const Plan& plan, const Phase& phase);

/// The statements that make `sink` and `source` of those arguments.
std::string sink_and_source(const KernelConfig& config);
std::string sink_statements(const KernelConfig& config);

/// The fields that place and finish a result: the kept axes, the strides of several destinations,
/// the operators' parameters, and the map of results. Axes to reduce, if any, follow the kept ones.
void add_result_fields(Struct& launch, const Plan& plan, const Phase& phase,
                       const Parameters* values, const std::vector<NestAxis>& reduced = {});

/// The fields that say how to step along the fastest reduced axis.
void add_step_fields(Struct& launch, const Phase& phase);

}  // namespace clfold
