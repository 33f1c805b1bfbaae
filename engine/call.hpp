// One call of a reduction on device memory.
#pragma once

#include "state.hpp"

namespace clfold {

/// A buffer, and where in it the descriptor's element offset 0 is. That may be before its start, if
/// the buffer holds only the bytes that the tensor covers.
struct Operand {
  Buffer buffer = nullptr;
  std::int64_t byte_offset = 0;
};

/// One for each of a problem's `tensors`.
template <class Value>
using PerTensor = std::array<Value, max_inputs + max_lists + max_post_ops + max_outputs>;

struct Call {
  Queue queue = nullptr;
  PerTensor<Operand> operands{};
  const Params* params = nullptr;
  Events wait_for{};
  bool wants_event = false;
  std::optional<Operand> status{};
  std::optional<Operand> workspace{};  ///< the caller's
  /// How many of that workspace's first bytes may not be zeros; the call updates it. Null for all.
  std::size_t* dirty_bytes = nullptr;
};

/// Where a tensor's element offset 0 is, in an allocation or, if that is null, in the host's
/// memory.
struct Placed {
  Buffer allocation = nullptr;
  std::uintptr_t origin = 0;
};

/// `role` is for messages.
Operand operand(Memory memory, std::string_view role);

/// Refuses a call with the wrong number of inputs or outputs.
void check_counts(const CheckedDesc& problem, std::size_t inputs, std::size_t outputs);

/// The call points into the arguments.
Call call_of(const detail::ReductionState& state, cl_command_queue queue,
             const Arguments& arguments);

/// Refuses a destination that overlaps another tensor.
void check_apart(const CheckedDesc& problem, const PerTensor<Placed>& places);

/// Checks the call, and only then enqueues its phases. Returns the last event, if it is wanted.
Shared<Event> enqueue_call(const detail::ReductionState& state, const Call& call);

/// Gives the event to the caller, if the arguments ask for it.
void hand_over(runtime::Device& device, const Shared<Event>& event, const Arguments& arguments);

}  // namespace clfold
