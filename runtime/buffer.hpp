#pragma once

#include <cstdint>
#include <span>

#include "status.hpp"

namespace clfold {

/// Where a buffer's bytes are, in terms that can be compared between buffers.
struct BufferFacts {
  cl_context context = nullptr;
  cl_mem_flags flags = 0;
  std::size_t size = 0;
  cl_mem allocation = nullptr;  ///< the buffer or its parent; null if it wraps host memory
  std::uintptr_t start = 0;     ///< within the allocation, or the host address
};

BufferFacts read_facts(cl_mem buffer);

cl::Buffer make_buffer(const cl::Context& context, cl_mem_flags flags, std::size_t bytes,
                       const void* host, std::string_view purpose);
cl::Buffer make_zeros(const cl::Context& context, std::size_t bytes, std::string_view purpose);

/// Both `offset` and `bytes` are multiples of 4.
cl::Event enqueue_zeros(cl_command_queue queue, cl_mem buffer, std::size_t offset,
                        std::size_t bytes, std::span<const cl_event> wait_for);

}  // namespace clfold
