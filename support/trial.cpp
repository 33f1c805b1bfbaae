#include "trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference.hpp"
#include "view.hpp"

namespace clfold::support {
namespace {

constexpr std::size_t guard_bytes = 128;
constexpr std::byte poison{0xa5};

}  // namespace

void require(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  throw Error(ErrorCode::driver, fmt::format("OpenCL failed while {} (status {})", doing, status));
}

void require_room(const Engine& engine, const Reduction& reduction) {
  const std::size_t bytes =
      std::max(buffer_bytes(reduction.desc().src), buffer_bytes(reduction.dst()) + 2 * guard_bytes);
  if (bytes <= engine.device().max_buffer_bytes) return;
  throw Error(ErrorCode::out_of_memory,
              fmt::format("it needs a buffer of {} bytes, but the largest on {} has {}", bytes,
                          engine.device().name, engine.device().max_buffer_bytes));
}

cl::Buffer upload(const Engine& engine, std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(cl::Context(engine.context(), true), CL_MEM_READ_WRITE, bytes.size(), nullptr,
                    &status);
  require(status, "allocating a buffer");
  require(clEnqueueWriteBuffer(engine.queue(), buffer(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                               nullptr, nullptr),
          "filling a buffer");
  require(clFinish(engine.queue()), "filling a buffer");
  return buffer;
}

GuardedDestination::GuardedDestination(const Engine& engine, TensorDesc dst)
    : dst_(std::move(dst)),
      buffer_(upload(engine, Bytes(buffer_bytes(dst_) + 2 * guard_bytes, poison))) {}

Memory GuardedDestination::memory() const { return {buffer_(), guard_bytes}; }

Bytes GuardedDestination::read(cl_command_queue queue) const {
  Bytes all(buffer_bytes(dst_) + 2 * guard_bytes);
  require(clFinish(queue), "running a kernel");
  require(clEnqueueReadBuffer(queue, buffer_(), CL_TRUE, 0, all.size(), all.data(), 0, nullptr,
                              nullptr),
          "reading a result");
  Bytes result(all.begin() + guard_bytes, all.end() - guard_bytes);
  const auto size = static_cast<std::int64_t>(size_of(dst_.type));
  View::of(dst_).for_each([&](std::int64_t offset) {
    std::fill_n(all.begin() + guard_bytes + (dst_.offset + offset) * size, size, poison);
  });
  if (!std::ranges::all_of(all, [](std::byte byte) { return byte == poison; })) {
    throw std::runtime_error("a byte outside the destination's elements was written");
  }
  return result;
}

Bytes run_guarded(const Engine& engine, const Reduction& reduction,
                  std::span<const std::byte> src) {
  const cl::Buffer buffer = upload(engine, src);
  const GuardedDestination dst(engine, reduction.dst());
  reduction.enqueue(engine.queue(), buffer(), dst.memory());
  return dst.read(engine.queue());
}

std::string verify(const Engine& engine, const Reduction& reduction, std::uint64_t seed) {
  require_room(engine, reduction);
  const Bytes src = random_input(reduction.desc(), seed);
  const Bytes first = run_guarded(engine, reduction, src);
  const Bytes second = run_guarded(engine, reduction, src);
  if (reduction.desc().order == Order::deterministic && first != second) {
    return "two runs gave different bits";
  }
  return find_mismatch(reduction.desc(), src, {first, second});
}

}  // namespace clfold::support
