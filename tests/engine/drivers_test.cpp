// Drivers that are old, untested or wrong, and the rules of OpenCL that some drivers hold to.
#include "process.hpp"
#include "spy_driver.hpp"
#include "text/mesa_guards.hpp"

namespace clfold::test::drivers_test {
namespace {

TEST_SUITE_BEGIN("drivers");

struct Untested {
  [[nodiscard]] Outcome run(const std::string& kind, const Words& more = {}) const {
    const Words cache{"CLFOLD_CACHE_DIR=" + scratch.path().string(), "CLFOLD_CACHE_MAX_SIZE",
                      "CLFOLD_LOG=info"};
    return clfold({"verify", "--alg", "sum", "--shape", "100"}, cache + trouble(kind) + more);
  }
  static bool was_checked(const Outcome& outcome) {
    return outcome.err.find("has not been tested") != std::string::npos;
  }

  Scratch scratch;
};

TEST_CASE_FIXTURE(Untested, "an untested driver is checked once, and not with compiling off") {
  CHECK(!was_checked(run("upgraded", {"CLFOLD_JIT=0"})));
  const Outcome first = run("upgraded");
  CHECK(first.status == 0);
  CHECK(was_checked(first));
  CHECK(!was_checked(run("upgraded")));
}

TEST_CASE_FIXTURE(Untested, "a driver that fails is refused by name, unless the user insists") {
  for (const bool first : {true, false}) {
    const Outcome outcome = run("wrong");
    CHECK(was_checked(outcome) == first);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.find("the driver " + native().device().platform) != std::string::npos);
    CHECK(outcome.out.find("set CLFOLD_CHECK_DRIVER=0") != std::string::npos);
  }
  const Outcome insisted = run("wrong", {"CLFOLD_CHECK_DRIVER=0"});
  CHECK(insisted.out.find("the driver") == std::string::npos);
  CHECK(insisted.out.find("but should be") != std::string::npos);
}

TEST_CASE("a device below OpenCL C 1.2 says why it cannot be used") {
  SpyDriver spy;
  spy.old_language = true;
  CHECK(devices().at(0).obstacle.find("has only OpenCL C 1.1") != std::string::npos);
  check_error(ErrorCode::unsupported, "clfold needs OpenCL C 1.2", [] { const Engine engine; });
}

TEST_CASE("a kernel's arguments keep to the 1,024 bytes that OpenCL promises") {
  const Problem problem = parse_problems(R"({"alg": "sum,min,max,mean,absmax,all,any,sum",
      "shape": [40, 20, 7, 7, 7], "src_layout": "ABx16a16b", "dst_shape": [40, 20, 1, 7, 7],
      "dst_layout": "any", "set": {"vect_size": 1, "full_unroll_factor": 1}})")[0];
  const Engine& engine = native().target().cpu ? native() : generic_gpu();
  const Reduction reduction = engine.create(problem.desc, problem.pins);
  const std::vector<Bytes> inputs = checking::random_inputs(problem.desc, 1);
  const SpyDriver spy;
  CHECK(checking::judge(engine, reduction, inputs,
                        {checking::run_guarded(engine, reduction, inputs)}) == "");
  CHECK(spy.argument_bytes <= 1024);
}

TEST_CASE("host inputs are closed to the host, and no two buffers use the same host bytes") {
  const std::vector<float> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  const Reduction dot = native().create(with_inputs({.alg = Alg::dot, .src = {Type::f32, {8}}}));
  std::array<float, 1> result{};
  const SpyDriver spy;
  dot.run({std::span(values).subspan(1), values}, {result});
  CHECK(result[0] == 240);
  int in_place = 0;
  for (const SpyDriver::Allocation& each : spy.allocations) {
    if ((each.flags & CL_MEM_READ_ONLY) == 0) continue;
    CHECK((each.flags & CL_MEM_HOST_NO_ACCESS) != 0);
    in_place += static_cast<int>((each.flags & CL_MEM_USE_HOST_PTR) != 0);
  }
  CHECK(in_place == (native().device().kind == "cpu" ? 1 : 0));

  const checking::DeviceBuffer x = checking::upload(native(), std::as_bytes(std::span(values)));
  CHECK(dot.read<float>(native().queue(), {.inputs = {x.memory, x.memory}}) == 204);
}

TEST_CASE("with compiling off, the error names what turned it off") {
  const Engine engine(native().context(), native().device().id, {.jit = false});
  check_error(ErrorCode::not_precompiled, "(the option jit is false)",
              [&] { static_cast<void>(engine.create({})); });
}

TEST_CASE("under a loop limit each work-item gets little to do, or the problem is refused") {
  Target target = parse_target("generic-cpu");
  target.loop_limit = 65535;
  for (const int axis : {0, 1}) {
    const Phase phase = plan({.src = {Type::s32, {4000, 40000}}, .axes = {axis}}, target).phases[0];
    CHECK(std::int64_t{4000} * 40000 / phase.groups / phase.splits < target.loop_limit / 5);
  }
  check_refused("stops a work-item after 65535 turns", [&] {
    plan({.src = {Type::s8, {1 << 30}}}, target);
  });
}

TEST_CASE("for Mesa, fields become volatile and functions copy their structs and longs") {
  CHECK(with_mesa_guards("typedef struct { int a[2 * 3], b; global int *p; } t;\n"
                         "int f(t s, const t c, t *p, int n) { if (n) { return n; } }\n") ==
        "typedef struct { volatile int a[2 * 3], b; global int *volatile p; } t;\n"
        "int f(t s_given, const t c, t *p, int n) { t s = s_given; if (n) { return n; } }\n");
  CHECK(with_mesa_guards("bool f(long i, long *p, unsigned long u) { return i > 0; }") ==
        "bool f(long i_given, long *p, unsigned long u) { long i = "
        "upsample((int)(i_given >> 32), (uint)i_given); return i > 0; }");
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::drivers_test
