// Partial results, and streaming.
#include <algorithm>

#include "families/records/partial_problem.hpp"
#include "host/reference.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"
#include "process.hpp"
#include "spy_driver.hpp"

namespace clfold::test::partials_test {
namespace {

TEST_SUITE_BEGIN("partials");

const ReductionDesc fused{.alg = Alg::argmax,
                          .src = {Type::s8, {40, 6, 50}},
                          .axes = {0, 2},
                          .more_outputs = {{Alg::mean, {Type::f32}}}};
const ReductionDesc long_sum{.src = {Type::f32, {1 << 17}}};

std::vector<Bytes> room_for(const ReductionDesc& desc) {
  std::vector<Bytes> results(desc.output_count());
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i].resize(buffer_bytes(destination(desc, i)));
  return results;
}

void check_results(const ReductionDesc& desc, const std::vector<Bytes>& inputs,
                   const std::vector<Bytes>& results) {
  INFO(to_json({.desc = desc}));
  for (std::size_t i = 0; i < results.size(); ++i)
    CHECK(checking::find_mismatch(desc, {inputs.begin(), inputs.end()}, {results[i]}, i) == "");
}

std::vector<Bytes> finished(const Partial& partial, const ReductionDesc& desc) {
  std::vector<Bytes> results = room_for(desc);
  partial.finish(std::vector<HostOutput>(results.begin(), results.end()));
  return results;
}

/// A view of a box of `fused`'s source.
Piece box(std::vector<std::int64_t> origin, std::vector<std::int64_t> shape) {
  const std::int64_t offset = origin[0] * 300 + origin[1] * 50 + origin[2];
  return {std::move(origin), {{Type::s8, std::move(shape), {300, 50, 1}, offset}}};
}

void check_streamed(const Engine& engine, const ReductionDesc& desc, std::size_t chunk) {
  const std::vector<Bytes> inputs = checking::random_inputs(desc, 5);
  std::vector<Bytes> results = room_for(desc);
  if (checking::accumulates(desc.dst)) results[0] = inputs.back();
  std::size_t last = 0;
  std::size_t all = 0;
  const auto progress = [&](std::size_t done, std::size_t total) {
    CHECK(std::exchange(last, done) <= done);
    all = total;
  };
  engine.stream(
      desc, std::vector<HostInput>(inputs.begin(), inputs.begin() + std::ssize(call_inputs(desc))),
      std::vector<HostOutput>(results.begin(), results.end()), {chunk, progress});
  CHECK(all > 0);
  CHECK(last == all);
  check_results(desc, inputs, results);
}

TEST_CASE("pieces in any order, on two targets, merge and finish as the whole would") {
  const std::vector<Bytes> inputs = checking::random_inputs(fused, 1);
  const checking::DeviceBuffer source = checking::upload(native(), inputs[0]);
  Partial first = native().partial(fused);
  first.add(native().own_stream(), box({30, 0, 0}, {10, 6, 50}), {.inputs = {source.memory}});
  first.add(generic_gpu().own_stream(), box({0, 0, 0}, {30, 4, 7}), {.inputs = {source.memory}});
  first.add(box({9, 6, 9}, {3, 0, 3}), {inputs[0]});
  Partial second = native().partial(fused);
  second.add(box({0, 4, 0}, {30, 2, 7}), {inputs[0]});
  Partial other = generic_gpu().partial(fused);
  other.add(box({0, 0, 7}, {30, 6, 43}), {inputs[0]});
  first.merge(second);
  const Bytes saved = first.save();
  first.merge(other);
  check_results(fused, inputs, finished(first, fused));

  second.clear();
  second.merge({other.save(), saved});
  const checking::GuardedDestination where(native(), destination(fused, 0));
  const checking::GuardedDestination mean(native(), destination(fused, 1));
  second.finish(native().own_stream(), {.outputs = {where.memory(), mean.memory()}});
  check_results(fused, inputs,
                {where.read(native().own_stream()), mean.read(native().own_stream())});
  CHECK(saved.size() == other.save().size());
}

TEST_CASE("a partial result saved in format 1 opens" * doctest::skip(lesser_device())) {
  const std::string saved = read_text("tests/golden/format_1.partial");
  Partial partial = native().partial(fused);
  partial.merge({std::as_bytes(std::span(saved))});
  const std::vector<Bytes> results = finished(partial, fused);
  CHECK(decode(results[0], destination(fused, 0)) == Values{2, 2, -1, -1, -1, -1});
  CHECK(decode(results[1], destination(fused, 1))[1] == 51);
}

TEST_CASE("so do the states of floats, of the reproducible order and of users' operators") {
  const auto results = [](const std::string& name, const ReductionDesc& desc) {
    const std::string path = "tests/golden/format_1_" + name + ".partial";
    const std::string saved = read_text(path);
    Partial partial = native().partial(desc);
    partial.merge({std::as_bytes(std::span(saved))});
    const std::vector<Bytes> all = finished(partial, desc);
    Values second_row;
    for (std::size_t i = 0; i < all.size(); ++i)
      second_row.push_back(decode(all[i], destination(desc, i))[1]);
    return second_row;
  };
  // Each was saved with 2, 4, 4, 4 in its second row.
  const TensorDesc src{Type::f32, {2, 4}};
  ReductionDesc desc{.src = src, .axes = {1}, .order = Order::reproducible};
  desc.more_outputs = {{Alg::variance}, {Alg::norm_lp_power_p_sum}};
  CHECK(results("binned", desc) == Values{14, 0.75, 52});

  const std::string functions = R"(
    own_state own_identity(void) { own_state s; s.mark = 0; s.total = 0; return s; }
    own_state own_map(value_t x, long index) { own_state s = own_identity(); s.total = x; return s; }
    own_state own_combine(own_state a, own_state b) { a.total += b.total; return a; }
    result_t own_finish(own_state s, long count) { return s.total; })";
  desc.order = Order::any;
  desc.skip_nan = true;
  desc.more_outputs.push_back({Alg::argmin});
  desc.more_outputs.push_back({Alg::logsumexp, {Type::s32}});
  desc.more_outputs.push_back({Operator(
      "own", "typedef struct { char mark; short more; long total; } own_state;" + functions)});
  CHECK(results("floats", desc) == Values{14, 0.75, 52, 0, 5, 14});
  const Operator opaque("own", "typedef union { char mark; int total; } own_state;" + functions);
  CHECK(results("union", {.alg = opaque, .src = src, .axes = {1}}) == Values{14});
}

TEST_CASE("what does not belong to a partial result is refused, and leaves it as it was") {
  Partial partial = native().partial(fused);
  const Bytes input(12000);
  const Bytes good = partial.save();
  check_refused("does not lie within the whole", [&] {
    partial.add(box({39, 0, 0}, {2, 1, 1}), {input});
  });
  check_refused("the piece's src is f32", [&] {
    partial.add({.inputs = {{Type::f32, {1, 1, 1}}}}, {input});
  });
  check_refused("span has 2 bytes", [&] { partial.add(box({0, 0, 0}, {1, 1, 3}), {Bytes(2)}); });
  check_refused("cannot merge into one of", [&] { partial.merge(native().partial(long_sum)); });
  const auto square = [](int axis) {
    return native().partial({.src = {.shape = {2, 2}}, .axes = {axis}});
  };
  check_refused("keeping axes [0]", [&] { square(0).merge(square(1)); });
  check_refused("into itself", [&] { partial.merge(partial); });
  check_refused("no partial result", [&] { partial.merge({good, input}); });
  Bytes bad = good;
  bad.back() ^= std::byte{1};
  check_refused("cut short or altered", [&] { partial.merge({bad}); });
  check_refused("cut short or altered", [&] { partial.merge({std::span(good).first(16)}); });
  check_refused("finish has 0 outputs and 0 tensors of post-ops, but this reduction takes 2 and 0",
                [&] { partial.finish({}); });
  check_refused("has 0 inputs, but the piece has 1", [&] {
    partial.add(native().own_stream(), box({0, 0, 0}, {1, 1, 1}), {});
  });
  bad[15] = std::byte{'3'};
  check_refused("a later clfold", [&] { partial.merge({bad}); });
  check_refused("ragged", [] {
    static_cast<void>(native().partial({.src = {.shape = {4}}, .segments = {{2}}}));
  });
  CHECK(partial.save() == good);
}

TEST_CASE("a sum of thousands of chunks stays accurate") {
  const std::vector<Bytes> inputs{encode(Values(1 << 17, 0.1L), Type::f32)};
  std::vector<Bytes> results = room_for(long_sum);
  native().stream(long_sum, {inputs[0]}, {results[0]}, {.chunk_bytes = 128});
  check_results(long_sum, inputs, results);

  // So does one of many batches, each of which is the whole.
  const ReductionDesc batch{.src = {Type::f32, {32}}};
  Partial total = native().partial(batch);
  for (int i = 0; i < 1 << 12; ++i) total.add({.inputs = {batch.src}}, {inputs[0]});
  check_results(long_sum, inputs, finished(total, batch));

  // And one of a single row of very many, again and again.
  const ReductionDesc rows{.src = {Type::f32, {1 << 12, 32}}, .axes = {1}};
  Partial repeated = native().partial(rows);
  for (int i = 0; i < 1 << 12; ++i) repeated.add({.inputs = {{Type::f32, {1, 32}}}}, {inputs[0]});
  Bytes first_row = finished(repeated, rows)[0];
  first_row.resize(sizeof(float));
  check_results(long_sum, inputs, {first_row});
}

TEST_CASE("saved results merge without a buffer for them all" * doctest::skip(through_cuda())) {
  const ReductionDesc wide{.src = {Type::f32, {1 << 19, 32}}, .axes = {1}};  // 8 MiB of records
  Partial partial = native().partial(wide);
  partial.add({.inputs = {{Type::f32, {1, 32}}}}, {encode(Values(32, 1), Type::f32)});
  const Bytes saved = partial.save();
  {
    SpyDriver spy;
    partial.merge({saved, saved, saved, saved, saved});
    CHECK(spy.allocations.size() == 3);
    for (const SpyDriver::Allocation& each : spy.allocations) CHECK(each.bytes <= 16 << 20);
  }
  CHECK(decode(finished(partial, wide)[0], {.shape = {2}}) == Values{6 * 32, 0});
}

TEST_CASE("what suits no chunks goes whole, unless they are asked for") {
  const TensorDesc blocked{.shape = {3, 16, 40}, .layout = "aBc8b"};
  ReductionDesc desc{.alg = Alg::dot, .src = {Type::f32, {3, 16, 40}}, .more_inputs = {blocked}};
  check_streamed(native(), desc, 600);
  desc.src.layout = "nCw8c";
  check_streamed(native(), desc, 600);
  desc.more_inputs[0].shape[0] = 1;
  check_refused("one layout; give no chunk size", [&] { check_streamed(native(), desc, 600); });

  // Each of these is more than one chunk of the usual size.
  std::vector<float> data(17 << 20);
  data[5] = data.back() = 3;
  desc.src.shape = {17, 16, 1 << 16};
  desc.more_inputs[0].shape = {1, 16, 1 << 16};
  std::array<float, 1> dot{};
  std::vector<std::size_t> reports;
  native().stream(desc, {data, data}, {dot},
                  {.progress = [&](std::size_t done, std::size_t) { reports.push_back(done); }});
  CHECK(dot[0] == 9);
  CHECK(reports == std::vector{8 * data.size()});
  std::array<std::int64_t, 1> where{};
  native().stream({.alg = Alg::argmax, .src = {.shape = {17 << 20}}}, {data}, {where}, {},
                  {.index_bits = 32});
  CHECK(where[0] == 5);
}

TEST_CASE("streaming gives the whole's results for any layout, and needs no buffer of its size") {
  {
    SpyDriver spy;
    check_streamed(native(), fused, 1000);
    for (const SpyDriver::Allocation& each : spy.allocations)
      CHECK((each.bytes <= 4096 || each.flags == CL_MEM_ALLOC_HOST_PTR));
  }
  ReductionDesc desc = fused;
  desc.src = {Type::s8, {40, 6, 50}, {-5, 10000, 200}, 195};
  check_streamed(native(), desc, 700);
  // So many outputs go a tile at a time.
  desc = {.src = {Type::f32, {70, 30, 4}}, .axes = {2}, .dst = {.layout = "ba"}};
  desc.dst.post_ops = {{PostAlg::sum}, {.alg = PostAlg::mul, .tensor = TensorDesc{.shape = {30}}}};
  check_streamed(native(), desc, 2000);
  std::mt19937 random(2);
  for (int turn = 0; turn < (full() ? 60 : 0); ++turn) {
    const Alg alg = one_of(random, folding_algs());
    desc = random_view(random, alg, one_of(random, real_types()), 4, 30000);
    const Engine engine = one_of(random, engines());
    check_streamed(engine, desc, 100 + random() % 3000);
  }
  check_streamed(native(), {.src = {.shape = {3, 21, 40}, .layout = "aBc8b"}, .axes = {1, 2}}, 600);
}

TEST_CASE("a small source streams if its destination fits no buffer" *
          doctest::skip(through_cuda())) {
  SpyDriver spy;
  spy.largest_buffer = 1 << 14;
  const Engine engine = beside_native({.check_driver = false});
  check_streamed(engine, {.src = {Type::f32, {70, 300, 4}, {4, 0, 1}}, .axes = {2}}, 0);
  for (const SpyDriver::Allocation& each : spy.allocations) CHECK(each.bytes <= 1 << 14);
}

TEST_CASE("a device with its own memory gets chunks through pinned memory, which the engine keeps" *
          doctest::skip(through_cuda())) {
  SpyDriver spy;
  spy.own_memory = true;
  const Engine engine = beside_native({.check_driver = false});
  // A chunk is larger than a stage, and the last one is short.
  std::vector<int> numbers(21'000'003);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::int64_t count = std::ssize(numbers);
  for (const std::size_t chunk : {40'000'000U, 3'000'000U}) {
    std::array<std::int64_t, 1> total{};
    engine.stream({.src = {Type::s32, {count}}}, {numbers}, {total}, {chunk});
    CHECK(total[0] == count * (count - 1) / 2);
  }
  CHECK(std::ranges::count(spy.allocations, CL_MEM_ALLOC_HOST_PTR, &SpyDriver::Allocation::flags) ==
        2);
}

TEST_CASE("the kernels to precompile serve every piece") {
  std::mt19937 random(7);
  for (int turn = 0; turn < 60; ++turn) {
    const Target target = parse_target(turn % 2 == 0 ? "generic-cpu" : "nvidia:sm_90");
    const ReductionDesc desc =
        random_view(random, turn % 3 == 0 ? Alg::argmax : Alg::sum, Type::f16, 5, 1e8);
    const std::vector<KernelConfig> listed = candidates({.desc = desc, .partial = true}, target);
    const PartialProblem whole(desc, target, {});
    Piece piece{.inputs = {desc.src}};
    for (std::int64_t& extent : piece.inputs[0].shape)
      extent = random() % 2 == 0 ? extent : 1 + extent / 9;
    for (const Plan& planned : {whole.plan_piece(whole.piece(piece), {}, target),
                                whole.plan_records(9, PartialProblem::merging, target),
                                whole.plan_records(1, PartialProblem::finishing, target)}) {
      for (const Phase& phase : planned.phases) {
        if (std::ranges::count(listed, source_key(phase.config)) == 0)
          FAIL(to_json({.desc = desc}), " needs ", phase.config);
      }
    }
  }
}

TEST_CASE("run streams a file in chunks of the size given") {
  const Scratch scratch;
  const std::string x = scratch.path() / "x.npy";
  formats::write_npy(x, Type::f32, {4096}, encode(ramp(4096), Type::f32));
  const Words run{"run", x, "--alg", "sum", "--chunk-size"};
  CHECK(clfold(run + Words{"1K"}).out == "8386560\n");
  CHECK(clfold(run + Words{"4000"}).out == "8386560\n");
  check_failure(run + Words{"0"}, 2, "--chunk-size");
  check_failure(run + Words{"lots"}, 2, "--chunk-size");
}

}  // namespace
}  // namespace clfold::test::partials_test
