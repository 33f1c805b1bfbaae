// One call of a reduction on device memory.
#pragma once

#include "lists.hpp"
#include "state.hpp"

namespace clfold {

/// A buffer, and where in it the descriptor's element offset 0 is. That may be before its start, if
/// the buffer holds only the bytes that the tensor covers.
struct Operand {
  cl_mem buffer = nullptr;
  std::int64_t byte_offset = 0;
};

/// One for each of a reduction's `tensors`.
template <class Value>
using PerTensor = std::array<Value, max_inputs + max_lists + max_post_ops + max_outputs>;

struct Call {
  cl_command_queue queue = nullptr;
  PerTensor<Operand> operands{};
  const Params* params = nullptr;
  std::span<const cl_event> wait_for{};
  cl_event* done = nullptr;
  std::optional<Operand> status{};
  std::optional<Operand> workspace{};  ///< the caller's
  /// How many bytes at its start may not be zeros, which the call updates. Null for all.
  std::size_t* dirty_bytes = nullptr;
};

/// Where a tensor's element offset 0 is, within an allocation or, for none, the host's memory.
struct Placed {
  cl_mem allocation = nullptr;
  std::uintptr_t origin = 0;
};

/// `role` is for messages.
Operand operand(Memory memory, std::string_view role);

/// Refuses a call with another number of either.
void check_counts(const detail::ReductionState& state, std::size_t inputs, std::size_t outputs);

/// It points into the arguments.
Call call_of(const detail::ReductionState& state, cl_command_queue queue,
             const Arguments& arguments);

/// Refuses a destination that overlaps another tensor.
void check_apart(const detail::ReductionState& state, const PerTensor<Placed>& places);

/// Checks the call, and only then enqueues its phases.
void enqueue_call(const detail::ReductionState& state, const Call& call);

}  // namespace clfold
