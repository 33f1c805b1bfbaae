// The C API, called as C would call it.
#include <clfold/c_api.h>

#include <future>

#include "process.hpp"
#include "text/templates.hpp"
#include "text/tokens.hpp"

namespace clfold::test::c_api_test {
namespace {

TEST_SUITE_BEGIN("c_api");

void ok(clfold_status status) {
  REQUIRE_MESSAGE(status == CLFOLD_OK, std::string(clfold_error_message()));
}

void check_fails(clfold_status status, std::string_view text,
                 clfold_status expected = CLFOLD_ERROR_INVALID_ARGUMENT) {
  const std::string message = clfold_error_message();
  INFO(message);
  CHECK(status == expected);
  CHECK(message.find(text) != std::string::npos);
}

std::string taken(char* text) {
  return std::unique_ptr<char, void (*)(void*)>(text, clfold_free).get();
}

clfold_memory host(const auto& values) {
  return {values.data(), std::span(values).size_bytes(), nullptr, 0, 0};
}
clfold_memory device(Memory memory) {
  return {memory.address(), 0, memory.buffer(), memory.byte_offset(), 0};
}

template <class Struct>
Struct blank() {
  Struct zeros{};
  zeros.struct_size = sizeof zeros;
  return zeros;
}

struct Call : clfold_call {
  Call(std::vector<clfold_memory> its_inputs, std::vector<clfold_memory> its_outputs)
      : clfold_call(blank<clfold_call>()), in(std::move(its_inputs)), out(std::move(its_outputs)) {
    inputs = in.data();
    input_count = in.size();
    outputs = out.data();
    output_count = out.size();
  }
  std::vector<clfold_memory> in;
  std::vector<clfold_memory> out;
};

/// An engine beside native(), and a descriptor of an s32 source of 4 x 200 with no output yet.
struct Handles {
  Handles() {
    ok(clfold_engine_create(&engine_options, &engine));
    auto options = blank<clfold_desc_options>();
    options.axes = &last_axis;
    options.axis_count = 1;
    ok(clfold_desc_create(&options, &desc));
    ok(clfold_desc_add_input(desc, &src));
  }
  ~Handles() {
    clfold_reduction_destroy(reduction);
    clfold_desc_destroy(desc);
    clfold_engine_destroy(engine);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  void parse(const char* json) {
    clfold_desc_destroy(desc);
    ok(clfold_desc_parse(json, &desc));
  }

  int last_axis = -1;
  std::array<std::int64_t, 2> shape{4, 200};
  clfold_tensor src{sizeof src, "s32", 2, shape.data(), nullptr, 0, nullptr};
  clfold_engine_options engine_options{
      sizeof engine_options, nullptr, nullptr, through_cuda() ? nullptr : native().context(),
      native().device().id,  nullptr, 0};
  Bytes values = encode(ramp(800), Type::s32);
  std::array<std::int64_t, 4> sums{};
  const std::array<std::int64_t, 4> right_sums{19900, 59900, 99900, 139900};
  clfold_engine* engine = nullptr;
  clfold_desc* desc = nullptr;
  clfold_reduction* reduction = nullptr;
};

TEST_CASE_FIXTURE(
    Handles, "a descriptor gives its destination, plan and source, and runs on host and device") {
  ok(clfold_desc_add_output(desc, "sum", nullptr, nullptr));
  auto dst = blank<clfold_tensor>();
  std::size_t bytes = 0;
  ok(clfold_desc_destination(desc, 0, &dst, &bytes));
  CHECK(std::tuple(std::string(dst.type), dst.rank, dst.shape[0], bytes) ==
        std::tuple("s64", 1U, 4, 32U));
  char* text = nullptr;
  ok(clfold_desc_plan(desc, "cuda:sm_90", &text));
  CHECK(taken(text).find("schedule=rows") != std::string::npos);
  ok(clfold_desc_source(desc, "cuda:sm_90", &text));
  CHECK(taken(text).find("__global__") != std::string::npos);

  ok(clfold_reduction_create(engine, desc, &reduction));
  ok(clfold_reduction_plan(reduction, &text));
  CHECK(taken(text).ends_with(
      fmt::format("workspace  {} bytes\n", clfold_reduction_workspace_bytes(reduction))));
  ok(clfold_reduction_source(reduction, &text));
  CHECK(taken(text).starts_with("// Generated"));
  const Call on_host({host(values)}, {host(sums)});
  ok(clfold_reduction_run(reduction, &on_host));
  CHECK(sums == right_sums);

  const checking::DeviceBuffer from = checking::upload(native(), values);
  const checking::GuardedDestination to(native(), {Type::s64, {4}});
  Call on_device({device(from.memory)}, {device(to.memory())});
  on_device.stream = clfold_engine_own_stream(engine);
  ok(clfold_reduction_enqueue(reduction, &on_device));
  ok(clfold_engine_wait(engine, on_device.stream));
  CHECK(to.element(3) == 139900);
  check_fails(clfold_reduction_run(reduction, &on_device), "enqueue");
}

TEST_CASE_FIXTURE(Handles, "a descriptor takes a mask, a map and an initial value") {
  std::array<bool, 200> first_two{true, true};
  const clfold_tensor mask{sizeof mask, "bool", 1, &shape[1], nullptr, 0, nullptr};
  auto dst = blank<clfold_tensor>();
  dst.type = "s64";
  ok(clfold_desc_add_output(desc, "sum", nullptr, &dst));
  ok(clfold_desc_set_where(desc, &mask));
  ok(clfold_desc_set_map(desc, 0, "2 * x"));
  ok(clfold_desc_set_initial(desc, 0, 1));
  check_fails(clfold_desc_set_initial(desc, 1, 1), "output");
  ok(clfold_reduction_create(engine, desc, &reduction));
  const Call call({host(values), host(first_two)}, {host(sums)});
  ok(clfold_reduction_run(reduction, &call));
  CHECK(sums == std::array<std::int64_t, 4>{3, 803, 1603, 2403});
}

TEST_CASE_FIXTURE(Handles, "a selection takes its q, method or k") {
  ok(clfold_desc_add_output(desc, "quantile", nullptr, nullptr));
  auto dst = blank<clfold_tensor>();
  std::size_t bytes = 0;
  ok(clfold_desc_set_quantile(desc, 0.5, nullptr));
  ok(clfold_desc_destination(desc, 0, &dst, &bytes));
  CHECK(std::tuple(std::string(dst.type), dst.rank) == std::tuple("f64", 1U));
  const std::array q{0.5, 1.0};
  check_fails(clfold_desc_set_quantiles(desc, q.data(), 2, "mode"), "method");
  ok(clfold_desc_set_quantiles(desc, q.data(), 2, "lower"));
  ok(clfold_reduction_create(engine, desc, &reduction));
  std::array<std::int32_t, 8> found{};
  const Call call({host(values)}, {host(found)});
  ok(clfold_reduction_run(reduction, &call));
  CHECK(found == std::array{99, 199, 299, 399, 499, 599, 699, 799});
  parse(R"({"alg": "argtopk", "k": 1, "shape": [9]})");
  ok(clfold_desc_set_k(desc, 3));
  ok(clfold_desc_destination(desc, 0, &dst, &bytes));
  CHECK(bytes == 24);
}

TEST_CASE_FIXTURE(Handles, "a histogram has its bins along a last axis") {
  ok(clfold_desc_add_output(desc, "histogram", nullptr, nullptr));
  ok(clfold_desc_set_histogram(desc, 2, 100, 500));
  ok(clfold_reduction_create(engine, desc, &reduction));
  std::array<std::int64_t, 8> counts{};
  const Call call({host(values)}, {host(counts)});
  ok(clfold_reduction_run(reduction, &call));
  CHECK(counts == std::array<std::int64_t, 8>{100, 0, 100, 100, 0, 101, 0, 0});
}

TEST_CASE_FIXTURE(Handles, "a user's operator takes parameters from the descriptor and the call") {
  const char* source = R"(
    typedef struct { int least; } above_params;
    typedef long above_state;
    long above_identity(void) { return 0; }
    long above_map(value_t x, long index, above_params p) { return x >= p.least; }
    long above_combine(long a, long b, above_params p) { return a + b; }
    result_t above_finish(long s, long count, above_params p) { return s; })";
  auto dst = blank<clfold_tensor>();
  dst.type = "s64";
  ok(clfold_desc_add_output(desc, "above", source, &dst));
  ok(clfold_desc_set_param(desc, "least", 350));
  ok(clfold_reduction_create(engine, desc, &reduction));
  Call call({host(values)}, {host(sums)});
  ok(clfold_reduction_run(reduction, &call));
  CHECK(sums == std::array<std::int64_t, 4>{0, 50, 200, 200});
  const clfold_param least{"least", 790};
  call.params = &least;
  call.param_count = 1;
  ok(clfold_reduction_run(reduction, &call));
  CHECK(sums == std::array<std::int64_t, 4>{0, 0, 0, 10});
}

TEST_CASE_FIXTURE(Handles, "ragged data runs, and a bad list is reported") {
  parse(R"({"alg": "sum", "src_type": "s32", "shape": [800]})");
  ok(clfold_desc_set_list(desc, "segments", 4, "s32"));
  ok(clfold_reduction_create(engine, desc, &reduction));
  std::array offsets{0, 200, 400, 600, 800};
  const Call call({host(values), host(offsets)}, {host(sums)});
  ok(clfold_reduction_run(reduction, &call));
  CHECK(sums == right_sums);
  offsets[2] = 100;
  check_fails(clfold_reduction_run(reduction, &call), "segments[2] is 100");
  ok(clfold_check_lists(Status().words.data()));
  check_fails(clfold_check_lists(Status{{0, 0, ~7U, 0}}.words.data()), "keys[7]");
}

TEST_CASE_FIXTURE(Handles, "pieces on the host and the device merge through saved bytes") {
  ok(clfold_desc_add_output(desc, "sum", nullptr, nullptr));
  clfold_partial* partial = nullptr;
  ok(clfold_partial_create(engine, desc, &partial));
  shape[0] = 2;
  const clfold_tensor* half = &src;
  std::array<std::int64_t, 2> origin{0, 0};
  const clfold_piece piece{sizeof piece, origin.data(), 2, &half, 1};
  const Call first({host(values)}, {});
  const clfold_piece rankless{sizeof piece, origin.data(), 0, &half, 1};
  check_fails(clfold_partial_add(partial, &rankless, &first), "an origin but no rank");
  ok(clfold_partial_add(partial, &piece, &first));
  void* saved = nullptr;
  std::size_t bytes = 0;
  ok(clfold_partial_save(partial, &saved, &bytes));
  ok(clfold_partial_clear(partial));

  const checking::DeviceBuffer from = checking::upload(native(), values);
  const checking::GuardedDestination to(native(), {Type::s64, {4}});
  Call second({device(from.from(1600))}, {});
  Call to_device({}, {device(to.memory())});
  second.stream = to_device.stream = clfold_engine_own_stream(engine);
  origin[0] = 2;
  ok(clfold_partial_enqueue_add(partial, &piece, &second));
  ok(clfold_partial_merge(partial, saved, bytes));
  clfold_free(saved);
  ok(clfold_partial_enqueue_finish(partial, &to_device));
  const Call to_host({}, {host(sums)});
  ok(clfold_partial_finish(partial, &to_host));
  CHECK(sums == right_sums);
  CHECK(to.element(2) == 99900);
  clfold_partial_destroy(partial);
}

TEST_CASE_FIXTURE(Handles, "a bundle serves with compiling off") {
  const Scratch scratch;
  const std::string path = scratch.path() / "sums.bundle";
  parse(
      R"({"alg": "sum", "src_type": "s32", "shape": [4, 200], "axes": [1], "set": {"global_acc": "none"}})");
  ok(clfold_precompile(&desc, 1, nullptr, path.c_str()));
  engine_options.bundle = path.c_str();
  engine_options.never_compile = 1;
  clfold_engine_destroy(engine);
  ok(clfold_engine_create(&engine_options, &engine));
  ok(clfold_reduction_create(engine, desc, &reduction));
  clfold_reduction_destroy(reduction);
  parse(R"({"alg": "max", "shape": [9]})");
  check_fails(clfold_reduction_create(engine, desc, &reduction), "lacks a kernel",
              CLFOLD_ERROR_NOT_PRECOMPILED);
  CHECK(reduction == nullptr);
}

TEST_CASE_FIXTURE(Handles, "mistakes give a status, and each thread has its own message") {
  check_fails(clfold_reduction_create(engine, desc, &reduction), "call clfold_desc_add_output");
  check_fails(clfold_desc_add_output(desc, "summ", nullptr, nullptr), "alg 'summ' is unknown");
  check_fails(clfold_desc_add_input(nullptr, &src), "desc is NULL");
  check_fails(clfold_reduction_run(nullptr, nullptr), "call is NULL");
  check_fails(clfold_desc_set_list(desc, "bins", 1, "s32"), "segments, indices, keys");
  const clfold_tensor rankless{sizeof rankless, nullptr, 0, nullptr, shape.data(), 0, nullptr};
  check_fails(clfold_desc_add_output(desc, "sum", nullptr, &rankless), "strides but no rank");
  ok(clfold_desc_add_output(desc, "sum", nullptr, &src));
  check_fails(clfold_desc_destination(desc, 0, nullptr, nullptr),
              "shape [4], but its destination has [4, 200]");
  CHECK(std::async(std::launch::async, [] { return std::string(clfold_error_message()); }).get() ==
        "");
  CHECK(clfold_version() == version());
}

TEST_CASE_FIXTURE(
    Handles,
    "a struct may be of an earlier release, or of a later one if its new fields are zero") {
  struct {
    clfold_tensor known;
    std::int64_t added;
  } later{src, 0};
  later.known.struct_size = sizeof later;
  ok(clfold_desc_add_input(desc, &later.known));
  later.added = 1;
  check_fails(clfold_desc_add_input(desc, &later.known), "does not have", CLFOLD_ERROR_UNSUPPORTED);
  src.struct_size = offsetof(clfold_tensor, layout);
  src.layout = "no tag";
  ok(clfold_desc_add_input(desc, &src));
  src.struct_size = 0;
  check_fails(clfold_desc_add_input(desc, &src), "set it to sizeof(clfold_tensor)");
}

TEST_CASE("no name of the C API is one that the kernels' header has, or can have") {
  const std::string kernels = header(parse_target("cuda:sm_90"), {{{Alg::variance}}});
  const std::string api = read_text("include/clfold/c_api.h");
  Names stems;
  for (const std::string_view name : identifiers(kernels)) {
    if (name.ends_with("variance_f32")) stems.emplace(name.substr(0, name.rfind("variance_f32")));
    if (name.starts_with("CLFOLD_") || name.starts_with("clfold_")) stems.emplace(name);
  }
  REQUIRE(stems.contains("clfold_state_"));
  for (const std::string_view name : identifiers(api)) {
    INFO(std::string(name));
    CHECK(std::ranges::none_of(
        stems, [&](const std::string& stem) { return !stem.empty() && name.starts_with(stem); }));
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::c_api_test
