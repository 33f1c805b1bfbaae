// OpenCL's shared virtual memory, and Intel's unified shared memory.
#include "environment.hpp"
#include "ragged_cases.hpp"

// OpenCL 1.2's header lacks these.
extern "C" void* clSVMAlloc(cl_context context, cl_bitfield flags, size_t bytes, cl_uint alignment);
extern "C" void clSVMFree(cl_context context, void* pointer);
extern "C" cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to,
                                     const void* from, size_t bytes, cl_uint count,
                                     const cl_event* wait_for, cl_event* done);

namespace clfold::test::pointers_test {
namespace {

TEST_SUITE_BEGIN("pointers" * doctest::skip(through_cuda() || lesser_device()));

/// How one kind of memory is made and copied.
struct Kind {
  std::function<std::shared_ptr<void>(std::size_t)> allocate;
  decltype(&clEnqueueSVMMemcpy) copy;
};

Kind shared_virtual_memory() {
  const auto allocate = [](std::size_t bytes) {
    return std::shared_ptr<void>(clSVMAlloc(native().context(), CL_MEM_READ_WRITE, bytes, 0),
                                 [](void* pointer) { clSVMFree(native().context(), pointer); });
  };
  return {allocate, clEnqueueSVMMemcpy};
}

template <class Function>
Function intel(const char* name) {
  const cl::Platform platform(cl::Device(native().device().id, true).getInfo<CL_DEVICE_PLATFORM>());
  return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform(), name));
}

Kind unified_shared_memory() {
  const auto allocate = [](std::size_t bytes) {
    void* pointer = intel<decltype(&clDeviceMemAllocINTEL)>("clDeviceMemAllocINTEL")(
        native().context(), native().device().id, nullptr, bytes, 0, nullptr);
    return std::shared_ptr<void>(
        pointer, std::bind_front(intel<decltype(&clMemBlockingFreeINTEL)>("clMemBlockingFreeINTEL"),
                                 native().context()));
  };
  return {allocate, intel<decltype(&clEnqueueSVMMemcpy)>("clEnqueueMemcpyINTEL")};
}

/// The source starts within a vector, and the workspace is dirty.
void check_sums(const Kind& kind) {
  constexpr std::size_t count = 100000;
  const ReductionDesc desc{.src = {Type::s32, {count}}};
  const auto holding = [&](const Bytes& bytes) {
    std::shared_ptr<void> memory = kind.allocate(bytes.size());
    REQUIRE(kind.copy(native().queue(), CL_TRUE, memory.get(), bytes.data(), bytes.size(), 0,
                      nullptr, nullptr) == CL_SUCCESS);
    return memory;
  };
  const std::shared_ptr<void> src = holding(encode(ramp(count + 1), Type::s32));
  const Memory second = Memory::pointer(static_cast<int*>(src.get()) + 1, 4 * count);
  for (const Engine& engine : engines()) {
    const Reduction sum = engine.create(desc, {.global_acc = GlobalAcc::atomic});
    const std::shared_ptr<void> dirt = holding(Bytes(sum.workspace_bytes(), std::byte{7}));
    const std::shared_ptr<void> more_dirt = holding(Bytes(4096, std::byte{7}));
    const std::shared_ptr<void> dst = kind.allocate(8);
    sum.enqueue(engine.queue(), {.inputs = {second},
                                 .outputs = {Memory::pointer(dst.get())},
                                 .workspace = Memory::pointer(dirt.get())});
    std::int64_t total = 0;
    kind.copy(engine.queue(), CL_TRUE, &total, dst.get(), sizeof total, 0, nullptr, nullptr);
    CHECK(total == count * (count + 1) / 2);
    CHECK(sum.read<std::int64_t>(engine.queue(), second) == total);  // into a buffer
    const Workspace adopted = engine.workspace_in(Memory::pointer(more_dirt.get()), 4096);
    for (int call = 0; call < 2; ++call) {
      CHECK(sum.read<std::int64_t>(engine.queue(), {.inputs = {second}, .workspace = adopted}) ==
            total);
    }
    check_refused("workspace buffer has 40 bytes", [&] {
      static_cast<void>(engine.workspace_in(Memory::pointer(more_dirt.get(), 40), 4096));
    });
    check_refused("overlap",
                  [&] { sum.enqueue(engine.queue(), second, Memory::pointer(src.get())); });
    check_refused("has 40 bytes from its pointer on", [&] {
      sum.enqueue(engine.queue(), Memory::pointer(src.get(), 40), Memory::pointer(dst.get()));
    });
  }
}

TEST_CASE("shared virtual memory serves as source, destination and workspace") {
  check_sums(shared_virtual_memory());
}

TEST_CASE("so does unified shared memory, whose size is known" *
          doctest::skip(!environment("CLFOLD_TEST_TARGET").starts_with("intel"))) {
  check_sums(unified_shared_memory());
  const std::shared_ptr<void> few = unified_shared_memory().allocate(4096);
  check_refused("has 4096 bytes", [&] {
    static_cast<void>(native()
                          .create({.src = {Type::f32, {2000}}})
                          .read<float>(native().queue(), Memory::pointer(few.get())));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::pointers_test
