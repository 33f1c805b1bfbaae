// The sort that makes segments of rows with unsorted keys. Its phases come first in a plan, and its
// lists lie at the end of the workspace.
#pragma once

#include "families/ragged.hpp"

namespace clfold {

extern const ScheduleRow sort_row;

/// The sort's key, which is the same for all operators.
KernelConfig sorting_key(const KernelConfig& config, const Request& request);
std::vector<Phase> plan_sort(const Nest& nest, const KernelConfig& sized, const Request& request);
std::size_t sort_workspace_bytes(const Phase& sort);

/// Gives a sized key the types of the lists that its kernel reads, which for keys are the sort's.
KernelConfig with_segment_lists(KernelConfig sized);
/// The offsets and the indices that a phase reads: the caller's, or for keys the sort's.
Lists segment_lists(const Plan& plan, const Phase& phase);

std::vector<Argument> sort_arguments(const Plan& plan, const Phase& phase);
void sort_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                 Struct& launch);
std::string write_sort(KernelWriter& writer);

}  // namespace clfold
