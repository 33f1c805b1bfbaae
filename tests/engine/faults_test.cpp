// Wrong calls and lesser devices. A failure leaves dst untouched and the engine usable.
#include "fixture.hpp"
#include "spy_driver.hpp"

namespace clfold::test::faults_test {
namespace {

TEST_SUITE_BEGIN("faults");

const ReductionDesc long_sum{.src = {Type::s32, {100000}}};

/// A new engine, so that it has no workspace yet, with buffers and a check for after a failure.
struct Bench {
  Engine engine{native().context(), native().device().id};
  Reduction sum = engine.create(long_sum, {.global_acc = GlobalAcc::two_pass});
  cl::Buffer src = checking::cl_upload(engine, encode(Values(100000, 1), Type::s32));
  checking::GuardedDestination dst{engine, sum.dst()};
  Bytes poison = dst.read(engine.queue());

  void call(Memory from) const { sum.enqueue(engine.queue(), from, dst.memory()); }

  void check_unharmed() const {
    CHECK(dst.read(engine.queue()) == poison);
    call(src());
    CHECK(decode(dst.read(engine.queue()), sum.dst()) == Values{100000});
  }
};

TEST_CASE("no device") {
  SpyDriver spy;
  spy.no_platforms = true;
  CHECK(devices().empty());
  check_error(ErrorCode::no_device, "pocl-opencl-icd", [] { const Engine engine; });
  check_refused("context is null", [] { const Engine engine(nullptr, nullptr); });
}

TEST_CASE_FIXTURE(Bench, "a buffer that does not fit its descriptor") {
  const cl::Buffer small = checking::cl_upload(engine, Bytes(399999));
  check_refused("src buffer has 399999 bytes, but s32 [100000] at byte offset 0 needs 400000",
                [&] { call(small()); });
  check_refused("needs 400004", [&] { call({src(), 4}); });
  check_refused("misaligned", [&] { call({src(), 2}); });
  check_refused("overflows", [&] { call({src(), SIZE_MAX - 3}); });
  check_refused("src buffer is null", [&] { call(nullptr); });
  check_refused("dst buffer has 399999", [&] {
    sum.enqueue(engine.queue(), src(), {small(), 399992});
  });
  check_refused("queue is null", [&] { sum.enqueue(nullptr, src(), dst.memory()); });
  check_refused("0 outputs", [&] { sum.enqueue(engine.queue(), {.inputs = {src()}}); });
  const cl::Buffer read_only(cl::Context(engine.context(), true), CL_MEM_READ_ONLY, 8);
  check_refused("read-only", [&] { sum.enqueue(engine.queue(), src(), read_only()); });
  const cl::Buffer foreign = checking::cl_upload(Engine(), Bytes(400000));
  check_refused("another context", [&] { call(foreign()); });
  check_unharmed();
}

TEST_CASE_FIXTURE(Bench, "host memory that does not fit its descriptor") {
  std::vector<std::int32_t> ints(100000, 1);
  std::int64_t total = -1;
  check_refused("src span has 40 bytes",
                [&] { sum.run(std::span(ints).first(10), std::span(&total, 1)); });
  check_refused("dst is s64", [&] { sum.run(std::span(ints), std::span(ints)); });
  check_refused("overlap",
                [&] { sum.run(std::span(ints), std::as_writable_bytes(std::span(ints)).last(8)); });
  CHECK(total == -1);
  CHECK(ints.back() == 1);
  check_unharmed();
}

TEST_CASE_FIXTURE(Bench, "source and destination overlap") {
  check_refused("overlap", [&] { sum.enqueue(engine.queue(), src(), {src(), 399992}); });
  const cl_buffer_region region{4096, 64};
  const cl::Buffer part =
      src.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  check_refused("overlap", [&] { sum.enqueue(engine.queue(), src(), part()); });
  check_unharmed();

  const cl::Buffer both = checking::cl_upload(engine, encode(Values(100002, 1), Type::s32));
  sum.enqueue(engine.queue(), both(), {both(), 400000});
  std::int64_t total = 0;
  clEnqueueReadBuffer(engine.queue(), both(), CL_TRUE, 400000, 8, &total, 0, nullptr, nullptr);
  CHECK(total == 100000);
}

TEST_CASE_FIXTURE(Bench, "a repeated axis") {
  check_refused("repeat axis 0", [&] {
    static_cast<void>(engine.create({.src = long_sum.src, .axes = {0, 0}}));
  });
  check_unharmed();
}

TEST_CASE_FIXTURE(Bench, "a failed allocation") {
  const std::vector<std::int32_t> ints(100000, 1);
  std::int64_t total = -1;
  for (int failing = 0; failing < 3; ++failing) {  // src, dst and the workspace
    SpyDriver spy;
    spy.failing_allocation = failing;
    check_error(ErrorCode::out_of_memory, "bytes for",
                [&] { sum.run(std::span(ints), std::span(&total, 1)); });
    CHECK(total == -1);
  }
  {
    SpyDriver spy;
    spy.failing_allocation = 0;
    check_error(ErrorCode::out_of_memory, "for a workspace", [&] { call(src()); });
  }
  check_unharmed();
}

TEST_CASE_FIXTURE(Bench, "a failed second launch leaves no dirty workspace behind") {
  {
    SpyDriver spy;
    spy.failing_launch = 1;
    check_error(ErrorCode::out_of_memory, "launching", [&] { call(src()); });
  }
  check_random(engine, long_sum, {.global_acc = GlobalAcc::atomic});
  check_unharmed();
}

TEST_CASE("a device without f64 refuses it, and computes the rest without it") {
  SpyDriver spy;
  spy.no_64_bit_features = true;
  const Engine engine(native().context(), native().device().id);
  const auto unsupported = [&](const ReductionDesc& desc, std::string_view text) {
    check_error(ErrorCode::unsupported, text, [&] { static_cast<void>(engine.create(desc)); });
  };
  unsupported({.src = {Type::f64, {10}}}, "src type f64");
  unsupported({.src = {Type::f32, {10}}, .dst = {Type::f64}}, "dst type f64");
  unsupported({.alg = Alg::mean, .src = {Type::s32, {10}}}, "mean of s32 works to f32");
  const ReductionDesc mean{.alg = Alg::mean, .src = {Type::s32, {1 << 18}}, .dst = {Type::f32}};
  CHECK(engine.create(mean).source().find("double") == std::string::npos);
  check_random(engine, mean);
}

TEST_CASE("the plan adapts to a device or a kernel that allows smaller groups") {
  for (const std::size_t limit : {1U, 64U, 128U}) {
    SpyDriver spy;
    (limit == 64 ? spy.kernel_group_limit : spy.device_group_limit) = limit;
    const Engine engine(native().context(), native().device().id, {.target = "generic-gpu"});
    for (const auto& [width, axis] : {std::pair(300, 1), {49, 1}, {3, 0}}) {
      const ReductionDesc desc{.src = {Type::s32, {600, width}}, .axes = {axis}};
      CHECK(engine.create(desc).plan().phases[0].config.group_size == limit);
      check_random(engine, desc);
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::faults_test
