// Bundles that the device's own driver builds.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "bundle_file.hpp"
#include "host/reference.hpp"
#include "process.hpp"
#include "record.hpp"
#include "spy_driver.hpp"

namespace clfold::test::bundles_test {
namespace {

TEST_SUITE_BEGIN("bundles");

const Words sum{"--alg", "sum", "--src-type", "s32", "--shape", "4x200", "--axes", "1"};
const Problem any_sum{.desc = {.src = {Type::s32, {any_extent, any_extent}}, .axes = {1}}};

Bundle from_text(std::string_view bytes) { return Bundle(std::as_bytes(std::span(bytes))); }

Engine engine_with(const Bundle& bundle, bool jit, const std::string& target = "") {
  return {native().context(),
          native().device().id,
          {.target = target, .max_cached_kernels = 64, .bundles = {bundle}, .jit = jit}};
}

/// The tool's bundle for `sum`, which is made once.
const std::string& sum_bundle() {
  static const Scratch scratch;
  static const std::string path = [] {
    std::string name = scratch.path() / "it's $(a) file.bundle";
    const Outcome outcome = clfold(Words{"precompile", "-o", name} + sum);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return name;
  }();
  return path;
}

void check_origin(const std::string& origin, const std::string& bundle, const Words& environment) {
  const Outcome outcome = clfold(Words{"verify"} + sum,
                                 environment + Words{"CLFOLD_BUNDLE=" + bundle, "CLFOLD_LOG=info"});
  INFO(outcome.err);
  CHECK(outcome.out.ends_with("1 passed, 0 failed\n"));
  CHECK(outcome.err.find(": " + origin + ", ") != std::string::npos);
}

TEST_CASE(
    "1,000 random shapes and offsets run from the bundle of a null problem, with no compiler") {
  std::size_t calls = 0;
  const auto progress = [&](std::size_t done, std::size_t /*total*/) { CHECK(done == calls++); };
  const Bundle bundle = precompile({any_sum}, {.progress = progress});
  CHECK(calls == bundle.kernels().size() + 1);
  const Engine engine = engine_with(bundle, false);
  std::mt19937 random(8);
  const auto extent = [&](double most) {
    return std::llround(std::pow(most, std::uniform_real_distribution(-0.05, 1.0)(random)) - 0.25);
  };
  for (int i = 0; i < 1000; ++i) {
    ReductionDesc desc = any_sum.desc;
    const std::int64_t first = extent(i % 50 == 0 ? 300000 : 3000);
    desc.src.shape = {first, extent(1 + 3000.0 / static_cast<double>(first + 1))};
    std::ranges::shuffle(desc.src.shape, random);
    desc.src.offset = static_cast<std::int64_t>(random() % 8);
    const Reduction reduction = engine.create(desc);
    const Bytes src = checking::random_inputs(desc, 1)[0];
    Bytes shifted(4 * (random() % 4));
    const std::size_t byte_offset = shifted.size();
    shifted.insert(shifted.end(), src.begin(), src.end());
    const cl::Buffer buffer = checking::cl_upload(engine, shifted);
    const checking::GuardedDestination dst(engine, reduction.dst());
    reduction.enqueue(engine.queue(), {buffer(), byte_offset}, dst.memory());
    const Bytes result = dst.read(engine.queue());
    INFO(to_json({.desc = desc}));
    CHECK(checking::find_mismatch(desc, {src}, {result}) == "");
  }
  CHECK(engine.stats().compiled == 0);
  CHECK(engine.stats().bundle_hits >= 4);
}

TEST_CASE("a bundle has the fallbacks for a kernel that allows smaller groups") {
  const Problem problem{
      .desc = {.src = {Type::s32, {9, 10}}, .axes = {1}},
      .pins = {.schedule = Schedule::rows, .vect_size = 1, .global_acc = GlobalAcc::none}};
  const Bundle bundle = precompile({problem}, {.targets = {"local:generic-gpu"}});
  SpyDriver spy;
  spy.kernel_group_limit = 100;
  const Engine engine = engine_with(bundle, false, "generic-gpu");
  engine.preload();
  const std::uint64_t loaded = engine.stats().bundle_hits;
  check_random(engine, problem.desc, problem.pins);
  CHECK(engine.stats().bundle_hits == loaded);
  CHECK(loaded == 2);
}

TEST_CASE("preloaded kernels stay, however small the memory cache") {
  const Bundle bundle(sum_bundle());
  const Engine engine({.max_cached_kernels = 0, .bundles = {bundle}, .jit = false});
  engine.preload();
  CHECK(engine.stats().bundle_hits == bundle.kernels().size());
  check_random(engine, bundle.problems().at(0).desc);
  CHECK(engine.stats().bundle_hits == bundle.kernels().size());
}

TEST_CASE("with CLFOLD_JIT=0 a missing kernel is an error that names the problem to add") {
  check_origin("bundle", sum_bundle(), {"CLFOLD_JIT=0", "POCL_KERNEL_CACHE=0"});
  const std::string json = R"({"alg":"max","src_type":"f32","shape":[9],"set":{"index_bits":64}})";
  const Problem problem = parse_problems(json).at(0);
  check_error(ErrorCode::not_precompiled, "lacks a kernel. The problem to precompile is " + json,
              [&] {
                static_cast<void>(
                    engine_with(Bundle(sum_bundle()), false).create(problem.desc, problem.pins));
              });
  CHECK(clfold(Words{"verify"} + sum, {"CLFOLD_JIT=off"}).out.find("no bundle") !=
        std::string::npos);
  check_failure(Words{"verify"} + sum, 2, "write 0 or 1", {"CLFOLD_JIT=never"});
  check_failure(Words{"verify"} + sum, 2, "CLFOLD_BUNDLE: gone: No such", {"CLFOLD_BUNDLE=gone"});
}

TEST_CASE("a bundle for another driver falls back to compiling, and is rebuilt from itself") {
  const Words upgraded = trouble("upgraded");
  check_origin("compiled", sum_bundle(), upgraded);
  const Outcome refused = clfold(Words{"verify"} + sum,
                                 upgraded + Words{"CLFOLD_JIT=0", "CLFOLD_BUNDLE=" + sum_bundle()});
  CHECK(refused.out.find("not for this device and driver") != std::string::npos);
  const Scratch scratch;
  const std::string rebuilt = scratch.path() / "new.bundle";
  CHECK(clfold({"precompile", sum_bundle(), "-o", rebuilt}, upgraded).status == 0);
  check_origin("bundle", rebuilt, upgraded + Words{"CLFOLD_JIT=0"});
}

TEST_CASE("another release's source, a refused binary and a later format fall back to compiling") {
  const std::string good = read_text(sum_bundle());
  const ReductionDesc desc = from_text(good).problems().at(0).desc;
  const std::string no_binary(4096, 'x');
  for (const bool other_source : {true, false}) {
    BundleContents contents = unpack_bundle(good);
    for (BundleKernel& kernel : contents.kernels) {
      (other_source ? kernel.source : kernel.binaries.at(0).bytes) = no_binary;
    }
    const Engine engine = engine_with(from_text(pack_bundle(contents)), true);
    check_random(engine, desc);
    CHECK(std::pair(engine.stats().compiled, engine.stats().bundle_hits) == std::pair(1UL, 0UL));
  }
  const Scratch scratch;
  const std::string later = scratch.write("later", "clfold bundle 2\n");
  check_origin("compiled", later, {});
  check_failure({"bundle", "list", later}, 1, "format version 2");
}

TEST_CASE("a failed build writes no bundle, and says why") {
  const Scratch scratch;
  const std::string path = scratch.path() / "out";
  check_failure(Words{"precompile", "-o", path} + sum, 1, "no_such_name", trouble("broken"));
  check_failure(Words{"precompile", "-o", path + "/out"} + sum, 2, "cannot be written");
  check_failure(Words{"precompile", "-o", path, "--target", "arm"} + sum, 2, "'arm' is unknown");
  CHECK(std::filesystem::is_empty(scratch.path()));
  const std::string problems = scratch.write("p.json", to_json(any_sum));
  check_failure({"precompile", problems, "-o", problems}, 2, "would replace the input");
  CHECK_THROWS_AS(precompile({any_sum}, {.progress = [](auto, auto) { throw std::bad_cast(); }}),
                  std::bad_cast);
}

TEST_CASE("list and extract show what a bundle holds") {
  const Bundle bundle(sum_bundle());
  const BundleKernel& kernel = bundle.kernels().at(0);
  const std::string listed = clfold({"bundle", "list", sum_bundle()}).out;
  CHECK(listed.find(to_json(bundle.problems().at(0))) != std::string::npos);
  CHECK(listed.find(kernel.key) != std::string::npos);
  const Scratch scratch;
  CHECK(clfold({"bundle", "extract", sum_bundle(), "-o", scratch.path()}).status == 0);
  const std::string stem = scratch.path() / "local" / kernel.name;
  CHECK(read_text(stem + ".cl") == kernel.source);
  CHECK((read_text(stem + ".driver") == kernel.binaries.at(0).bytes));
  CHECK(read_problems(scratch.path() / "bundled-problems.json").at(0).desc.src.type == Type::s32);
}

/// Version 1 of the format, spelled out as docs/precompiling.md gives it.
std::string version_1_bundle(const std::string& name = "k") {
  const auto sealed = [](const std::string& bytes) { return bytes + digest(bytes); };
  const auto part = [](const std::string& bytes) {
    return std::to_string(bytes.size()) + '\n' + bytes + '\n';
  };
  const std::string kernel =
      sealed(part("intel") + part(name) + part("alg=sum") + part("// source") + part("spirv") +
             part("any") + part("binary"));
  return sealed("clfold bundle 1\n" + part("0.1.0") + part(R"([{"alg": "sum", "shape": [null]}])") +
                part(R"({"version": 1, "entries": []})") + part(sealed(part("intel"))) +
                part(kernel));
}

TEST_CASE("version 1 of the format opens whole") {
  const Bundle bundle = from_text(version_1_bundle());
  CHECK(bundle.release() == "0.1.0");
  CHECK(bundle.targets() == Words{"intel"});
  CHECK(bundle.problems().at(0).name == "sum of f32 [null]");
  const BundleKernel& kernel = bundle.kernels().at(0);
  const BundleBinary& binary = kernel.binaries.at(0);
  CHECK(std::tuple(kernel.target, kernel.name, kernel.key, kernel.source, binary.format,
                   binary.built_for, binary.bytes) ==
        std::tuple("intel", "k", "alg=sum", "// source", "spirv", "any", "binary"));
  const Engine engine = engine_with(bundle, false);
  CHECK_NOTHROW(engine.preload());  // passes over a bundle for another kind of device
  CHECK(digest("clfold") == "fc93c1a8a851cd9a543eae12ce148b67");
  check_refused("damaged", [] { from_text(version_1_bundle("../k")); });
}

TEST_CASE("a mutated bundle is refused, whether or not its checksum is mended") {
  const std::string good = version_1_bundle();
  const auto open = [](const std::string& bytes) {
    if (bytes.starts_with("clfold bundle ") &&
        std::strtol(&bytes[std::strlen("clfold bundle ")], nullptr, 10) > 1)
      return;
    CHECK(from_text(bytes).problems().size() == 1);
  };
  check_mutations(good, open);
  check_mutations(good.substr(0, good.size() - digest_length),
                  [&](const std::string& bytes) { open(bytes + digest(bytes)); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::bundles_test
