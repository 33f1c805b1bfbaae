// One call of a reduction on device memory.
#pragma once

#include "state.hpp"

namespace clfold {

/// A buffer, and where in it the descriptor's element offset 0 is. That may be before its start, if
/// the buffer holds only the bytes that the tensor covers.
struct Operand {
  cl_mem buffer = nullptr;
  std::int64_t byte_offset = 0;
};

struct Call {
  cl_command_queue queue = nullptr;
  Operand src;
  Operand dst;
  std::span<const cl_event> wait_for{};
  cl_event* done = nullptr;
};

/// Refuses tensors that overlap when their element offsets 0 are at these addresses.
void check_apart(const detail::ReductionState& state, std::uintptr_t src, std::uintptr_t dst);

/// Checks the call, and only then enqueues its phases.
void enqueue_call(const detail::ReductionState& state, const Call& call);

}  // namespace clfold
