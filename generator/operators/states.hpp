// What the planner knows of a kernel's state, which holds that of each of its operators.
#pragma once

#include <clfold/key.hpp>

namespace clfold {

inline constexpr int most_own_state_bytes = 128;

/// Refuses a user's state that is too large, or is not what its NAME_MERGE says.
void check_states(const KernelConfig& config);

/// Whether bindings/leave_out.cl wraps the operators, for skip_nan or a mask.
bool leaves_out(const KernelConfig& config);

/// An upper bound on sizeof(state_t), and a multiple of 4.
std::int64_t state_bytes(const KernelConfig& config);
/// The same for the state of one output's operator, before anything wraps it.
std::int64_t state_bytes(const KeyOutput& output, const KernelConfig& config);

/// The same key with plain states, which partial results of format 1 hold.
KernelConfig with_plain_states(KernelConfig config);
bool has_wide_states(const KernelConfig& config);

/// The bytes of one output's record in a partial result, which are the same on every target.
std::int64_t record_bytes(const KernelConfig& config);

/// Whether the order of combining can change a result.
bool rounds(const KernelConfig& config);
bool rounds(const KeyOutput& output, const KernelConfig& config);

/// The plain operation by which every field of the state combines, if there is one.
SecondaryAlg plain_merge(const KernelConfig& config);
/// The type and the number of the fields of a state that has a plain merge.
Type field_type(const KernelConfig& config);
Type field_type(const KeyOutput& output, const KernelConfig& config);
std::int64_t field_count(const KernelConfig& config);

}  // namespace clfold
