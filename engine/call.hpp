// One call of a reduction on device memory.
#pragma once

#include "state.hpp"

namespace clfold {

/// One for each of a problem's `tensors`.
template <class Value>
using PerTensor = std::array<Value, most_inputs + max_lists + max_post_ops + max_outputs>;

struct Call {
  Queue queue = nullptr;
  PerTensor<Operand> operands{};
  const Params* params = nullptr;
  Events wait_for{};
  bool wants_event = false;
  std::optional<Operand> status{};
  std::optional<Operand> workspace{};                 ///< the caller's
  detail::WorkspaceState* known_workspace = nullptr;  ///< if that is a Workspace
};

/// Where a tensor's element offset 0 is, in an allocation or, if that is null, as an address.
struct Placed {
  Buffer allocation = nullptr;
  std::uintptr_t origin = 0;
};

/// Refuses memory that the device cannot use for that tensor.
Placed place(runtime::Device& device, Queue queue, const CallTensor& tensor, Operand operand);

bool overlap(Placed a, ByteRange of_a, Placed b, ByteRange of_b);

/// Refuses a call with the wrong number of inputs or outputs.
void check_counts(const CheckedDesc& problem, std::size_t inputs, std::size_t outputs);

inline constexpr std::size_t workspace_alignment = 8;

/// Refuses memory that cannot be a workspace of so many bytes.
void check_workspace(runtime::Device& device, Queue queue, Operand memory, std::size_t bytes);

/// The call points into the arguments.
Call call_of(const detail::ReductionState& state, Stream stream, const Arguments& arguments);

/// Refuses a destination that overlaps another of the tensors from the `first` on.
void check_apart(const CheckedDesc& problem, const PerTensor<Placed>& places,
                 std::size_t first = 0);

/// Checks the call, and only then enqueues its phases. Returns the last event, if it is wanted.
Shared<Event> enqueue_call(const detail::ReductionState& state, const Call& call);

/// Refuses a queue that is being captured in a graph, which cannot hold `what`.
void check_not_captured(runtime::Device& device, Queue queue, std::string_view what);

}  // namespace clfold
