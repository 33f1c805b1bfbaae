#include "buffer.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <utility>

namespace clfold {
namespace {

// Calls the C API, because the wrapper would retain and release the buffer on every launch.
template <class T>
T property(cl_mem buffer, cl_mem_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  check(clGetMemObjectInfo(buffer, name, sizeof(T), &value, nullptr), "inspecting a buffer");
  return value;
}

}  // namespace

BufferFacts read_facts(cl_mem buffer) {
  BufferFacts facts{.context = property<cl_context>(buffer, CL_MEM_CONTEXT),
                    .flags = property<cl_mem_flags>(buffer, CL_MEM_FLAGS),
                    .size = property<std::size_t>(buffer, CL_MEM_SIZE),
                    .allocation = buffer};
  cl_mem_flags allocation_flags = facts.flags;
  if (auto* parent = property<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    facts.allocation = parent;
    facts.start = property<std::size_t>(buffer, CL_MEM_OFFSET);
    allocation_flags = property<cl_mem_flags>(parent, CL_MEM_FLAGS);
  }
  if ((allocation_flags & CL_MEM_USE_HOST_PTR) != 0) {
    facts.start += property<std::uintptr_t>(facts.allocation, CL_MEM_HOST_PTR);
    facts.allocation = nullptr;
  }
  return facts;
}

cl::Buffer make_buffer(const cl::Context& context, cl_mem_flags flags, std::size_t bytes,
                       const void* host, std::string_view purpose) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context, flags, bytes, const_cast<void*>(host), &status);
  if (status != CL_SUCCESS)
    check(status, fmt::format("allocating {} bytes for {}", bytes, purpose));
  return buffer;
}

cl::Buffer make_zeros(const cl::Context& context, std::size_t bytes, std::string_view purpose) {
  const std::unique_ptr<void, void (*)(void*)> zeros(std::calloc(bytes, 1), std::free);
  if (!zeros)
    check(CL_OUT_OF_HOST_MEMORY, fmt::format("allocating {} bytes for {}", bytes, purpose));
  return make_buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, zeros.get(),
                     purpose);
}

cl::Event enqueue_zeros(cl_command_queue queue, cl_mem buffer, std::size_t offset,
                        std::size_t bytes, std::span<const cl_event> wait_for) {
  constexpr std::size_t most = 1 << 30;  // NVIDIA's driver faults on a fill of over 2 GiB
  constexpr cl_uint zero = 0;
  cl::Event done;
  for (std::size_t at = 0; at < bytes; at += most) {
    const cl::Event before = std::exchange(done, {});
    if (at > 0) wait_for = std::span(&before(), 1);
    check(clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, offset + at,
                              std::min(bytes - at, most), static_cast<cl_uint>(wait_for.size()),
                              wait_for.empty() ? nullptr : wait_for.data(), &done()),
          "clearing a workspace");
  }
  return done;
}

}  // namespace clfold
