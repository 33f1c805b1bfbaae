#pragma once

#include <cstdint>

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

}  // namespace clfold
