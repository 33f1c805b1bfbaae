// Contexts, queues, events, threads and host memory.
#include <future>

#include "fixture.hpp"
#include "host/reference.hpp"
#include "spy_driver.hpp"

namespace clfold::test::engine_test {
namespace {

TEST_SUITE_BEGIN("engine");

const ReductionDesc long_sum{.src = {Type::s32, {100000}}};

cl::CommandQueue make_queue(cl_command_queue_properties properties) {
  return {cl::Context(native().context(), true), cl::Device(native().device().id, true),
          properties};
}

cl::Buffer filled(Real value) {
  return checking::cl_upload(native(), encode(Values(100000, value), Type::s32));
}

TEST_CASE("an index, a name or a kind selects a device") {
  const DeviceInfo last = devices().back();
  CHECK(Engine({.device = std::to_string(devices().size() - 1)}).device().id == last.id);
  CHECK(Engine({.device = last.name}).device().name == last.name);
  CHECK(Engine({.device = last.kind}).device().kind == last.kind);
  check_error(ErrorCode::no_device, "there are: 0 (",
              [] { const Engine engine({.device = "abacus"}); });
  check_error(ErrorCode::unsupported, "does not run on",
              [] { const Engine engine({.target = "nvidia:sm_9999"}); });
}

TEST_CASE("new shapes reuse a kernel, and a reduction outlives its engine and its cache entry") {
  std::optional<Engine> engine(std::in_place, native().context(), native().device().id,
                               EngineOptions{.max_cached_kernels = 1});
  const Reduction first = engine->create({.src = {Type::s32, {4, 200}}, .axes = {1}});
  static_cast<void>(engine->create({.src = {Type::s32, {77, 512}}, .axes = {1}}));
  CHECK(engine->stats().compiled == 1);
  CHECK(engine->stats().memory_hits == 1);
  static_cast<void>(engine->create({.src = {Type::s32, {4, 200}}, .axes = {0}}));
  engine.reset();
  CHECK(checking::verify(native(), first, 1) == "");
}

TEST_CASE("atomic and ordered merges are one launch, with no allocation once warm") {
  const cl::Buffer src = filled(1);
  const checking::GuardedDestination dst(native(), destination(long_sum));
  for (const GlobalAcc merge : {GlobalAcc::atomic, GlobalAcc::ordered, GlobalAcc::two_pass}) {
    const Reduction sum = native().create(long_sum, {.global_acc = merge});
    sum.enqueue(native().queue(), src(), dst.memory());
    const SpyDriver spy;
    sum.enqueue(native().queue(), src(), dst.memory());
    CHECK(spy.launches == (merge == GlobalAcc::two_pass ? 2 : 1));
    CHECK(spy.allocations.empty());
    CHECK(decode(dst.read(native().queue()), sum.dst()) == Values{100000});
  }
}

TEST_CASE("a call waits for its events, and gives one") {
  const cl::CommandQueue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Bytes threes = encode(Values(100000, 3), Type::s32);
  for (const GlobalAcc merge : {GlobalAcc::none, GlobalAcc::two_pass}) {
    const Reduction sum = native().create(long_sum, {.global_acc = merge});
    const cl::Buffer src = filled(1);
    const checking::GuardedDestination dst(native(), sum.dst());
    cl::UserEvent gate(cl::Context(native().context(), true));
    const std::vector<cl::Event> gates{gate};
    cl::Event written;
    cl::Event done;
    queue.enqueueWriteBuffer(src, CL_FALSE, 0, threes.size(), threes.data(), &gates, &written);
    sum.enqueue(
        queue(),
        {.inputs = {src()}, .outputs = {dst.memory()}, .wait_for = {written()}, .done = &done()});
    CHECK(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE);
    gate.setStatus(CL_COMPLETE);
    CHECK(done.wait() == CL_SUCCESS);
    CHECK(decode(dst.read(native().queue()), sum.dst()) == Values{300000});
  }
}

TEST_CASE("an empty destination launches nothing, but still gives an event") {
  const Reduction none = native().create({.src = {Type::f32, {0, 5}}, .axes = {1}});
  cl::Event done;
  none.enqueue(native().queue(), {.inputs = {nullptr}, .outputs = {nullptr}, .done = &done()});
  CHECK(done.wait() == CL_SUCCESS);
  CHECK_NOTHROW(none.run(std::span<const float>(), std::span<float>()));
}

/// Enqueues many calls at once, and returns how many were wrong.
int wrong_results(const Reduction& sum, const cl::CommandQueue& queue, int value) {
  const cl::Buffer src = filled(value);
  std::vector<checking::GuardedDestination> dsts;
  dsts.reserve(40);
  for (int i = 0; i < 40; ++i) dsts.emplace_back(native(), sum.dst());
  for (const auto& dst : dsts) sum.enqueue(queue(), src(), dst.memory());
  int wrong = 0;
  for (const auto& dst : dsts)
    wrong += decode(dst.read(queue()), sum.dst()) == Values{100000.0L * value} ? 0 : 1;
  return wrong;
}

TEST_CASE("threads share one reduction, on shared, separate and out-of-order queues") {
  for (const GlobalAcc merge : {GlobalAcc::atomic, GlobalAcc::two_pass}) {
    const Reduction sum = native().create(long_sum, {.global_acc = merge});
    const cl::CommandQueue shared = make_queue(0);
    std::vector<std::future<int>> threads;
    for (const cl::CommandQueue& queue :
         {shared, shared, make_queue(0), make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}) {
      threads.push_back(std::async(std::launch::async, wrong_results, sum, queue,
                                   static_cast<int>(threads.size()) + 1));
    }
    for (auto& thread : threads) CHECK(thread.get() == 0);
  }
}

TEST_CASE("calls that may run at once have workspaces of their own") {
  const Engine engine(native().context(), native().device().id);
  const Reduction sum = engine.create(long_sum, {.global_acc = GlobalAcc::atomic});
  const cl::CommandQueue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const cl::Buffer src = filled(1);
  const std::vector<cl::Buffer> dsts{filled(0), filled(0), filled(0)};
  cl::UserEvent gate(cl::Context(engine.context(), true));
  const SpyDriver spy;
  for (const cl::Buffer& dst : dsts)
    sum.enqueue(queue(), {.inputs = {src()}, .outputs = {dst()}, .wait_for = {gate()}});
  CHECK(spy.allocations.size() == 3);
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  sum.enqueue(queue(), src(), dsts[0]());
  CHECK(spy.allocations.size() == 3);
  queue.finish();
}

TEST_CASE("read brings one scalar back") {
  const cl::Buffer src = filled(2);
  const Reduction sum = native().create({.src = long_sum.src, .dst = {.offset = 3}});
  CHECK(sum.read<std::int64_t>(native().queue(), src()) == 200000);
  check_refused("dst is s64, but the host's elements are 8-byte floats",
                [&] { static_cast<void>(sum.read<double>(native().queue(), src())); });
  const Reduction rows = native().create({.src = {Type::s32, {4, 200}}, .axes = {1}});
  check_refused("dst has shape [4]",
                [&] { static_cast<void>(rows.read<std::int64_t>(native().queue(), src())); });
}

TEST_CASE("run takes host views at any address, and leaves the gaps in dst alone") {
  const ReductionDesc desc{
      .src = {Type::s32, {3, 500}, {}, 5}, .axes = {1}, .dst = {.strides = {-2}, .offset = 5}};
  const Bytes src = checking::random_inputs(desc, 1)[0];
  for (const Engine& engine : engines()) {
    for (const std::size_t shift : {0U, 1U, 4U}) {
      Bytes shifted(shift);
      shifted.insert(shifted.end(), src.begin(), src.end());
      std::vector<std::int64_t> dst(7, -1);
      engine.create(desc).run(std::span(shifted).subspan(shift), std::span(dst));
      CHECK(checking::find_mismatch(desc, {src}, {std::as_bytes(std::span(dst))}) == "");
      CHECK((dst[0] & dst[2] & dst[4] & dst[6]) == -1);
    }
  }
}

TEST_CASE("run does not copy the input on a CPU") {
  const Engine cpu({.device = "cpu"});
  const Reduction sum = cpu.create(long_sum);
  const std::vector<std::int32_t> src(100000, 1);
  std::int64_t total = 0;
  const SpyDriver spy;
  sum.run(std::span(src), std::span(&total, 1));
  CHECK(total == 100000);
  CHECK(spy.allocations.at(0).host == src.data());
  CHECK(spy.allocations.at(0).flags ==
        (CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR));
}

TEST_CASE("order deterministic gives the same bits every time") {
  const ReductionDesc desc{.src = {Type::f64, {1 << 20}}, .order = Order::deterministic};
  const Bytes src = checking::random_inputs(desc, 1)[0];
  const Reduction sum = native().create(desc);
  REQUIRE(sum.plan().phases[0].config.global_acc == GlobalAcc::ordered);
  const Bytes first = checking::run_guarded(native(), sum, {src})[0];
  for (int i = 0; i < 20; ++i) CHECK(checking::run_guarded(native(), sum, {src})[0] == first);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::engine_test
