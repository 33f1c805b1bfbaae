// Bad offsets, indices and keys; and lists in problems, bundles and the tool.
#include <algorithm>
#include <cstring>

#include "plan/candidates.hpp"
#include "plan/key_check.hpp"
#include "process.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::lists_test {
namespace {

TEST_SUITE_BEGIN("lists");

// These have the kernels of the suite `ragged`.
const ReductionDesc sum{.src = {Type::f32, {20000}}};
const ReductionDesc mean{.alg = Alg::mean, .src = {Type::f32, {20000}}};
const ReductionDesc sorted{.alg = Alg::argmax, .src = mean.src, .more_outputs = {{Alg::mean}}};

/// Enqueues with guarded destinations and a status.
std::string fault_of(const Engine& engine, const Reduction& reduction, const RaggedCase& ragged) {
  const checking::DeviceInputs inputs = checking::upload_all(engine, ragged.inputs());
  const checking::GuardedDestination status(engine, {Type::u8, {sizeof(Status)}});
  status.fill(checking::upload(engine, Bytes(sizeof(Status))));
  Arguments arguments{.status = status.memory()};
  for (const checking::DeviceBuffer& input : inputs) arguments.inputs.push_back(input.memory);
  std::vector<checking::GuardedDestination> outputs;
  for (std::size_t i = 0; i < ragged.desc.output_count(); ++i)
    arguments.outputs.push_back(outputs.emplace_back(engine, reduction.dst(i)).memory());
  reduction.enqueue(engine.own_stream(), arguments);
  for (const checking::GuardedDestination& output : outputs)
    CHECK(!output.read(engine.own_stream()).empty());
  Status read;
  std::memcpy(read.words.data(), status.read(engine.own_stream()).data(), sizeof read);
  const std::optional<Status::Fault> fault = read.fault();
  return fault ? std::string(fault->list) + " " + std::to_string(fault->position) : "none";
}

/// Spoils more and more of one list, whose good values are below `limit`.
void check_spoiled(const Way& way, const RaggedCase& good, std::size_t list,
                   const std::string& name, std::int64_t limit) {
  const Reduction reduction = way.engine.create(good.desc, way.pins);
  INFO(way.engine.target().name, ": ", context(reduction));
  std::mt19937 random(8);
  for (const int spoiled : {1, 3, 100000}) {
    RaggedCase bad = good;
    Integers& values = bad.lists[list];
    for (int i = 0; i < spoiled; ++i) {
      const std::array<std::int64_t, 5> choices{-1, limit, INT32_MIN, INT32_MAX,
                                                static_cast<std::int64_t>(random()) % limit};
      values[random() % values.size()] = choices.at(random() % choices.size());
    }
    std::size_t first = 0;
    for (; first < values.size() && values[first] >= 0 && values[first] < limit; ++first) {
      if (name == "segments" && first > 0 && values[first] < values[first - 1]) break;
    }
    CHECK(fault_of(way.engine, reduction, bad) ==
          (first < values.size() ? name + " " + std::to_string(first) : "none"));
  }
  CHECK(fault_of(way.engine, reduction, good) == "none");
  CHECK(checking::verify(way.engine, reduction, good.inputs()) == "");
}

/// Small enough for a simulator that checks every access.
void check_bad_lists(std::int64_t rows, const Pins& pins) {
  const auto sized = [&](ReductionDesc desc, std::vector<std::int64_t> shape) {
    desc.src.shape = std::move(shape);
    return desc;
  };
  const Integers offsets = offset_patterns(rows)[0];
  const Integers entries = key_patterns(rows, 900)[0];
  for (const Engine& engine : engines()) {
    const Way way{engine, engine.target().cpu ? Pins() : pins};
    check_spoiled(way, with_segments(sized(sum, {rows}), offsets), 0, "segments", rows + 1);
    check_spoiled(way, with_segments(sized(sum, {rows, 4}), offsets), 0, "segments", rows + 1);
    const RaggedCase gather = with_indices(sized(sum, {900}), offsets, entries);
    check_spoiled(way, gather, 0, "segments", rows + 1);
    check_spoiled(way, gather, 1, "indices", 900);
    check_spoiled(way, with_keys(sized(mean, {rows}), entries, 900), 0, "keys", 900);
    check_spoiled(way, with_keys(sized(sorted, {rows}), entries, 900), 0, "keys", 900);
  }
}

TEST_CASE("the status has the first bad position, and the next call is right") {
  check_bad_lists(20000, {});
}

TEST_CASE("bad lists cause no access out of bounds" * doctest::test_suite("simulated_lists")) {
  check_bad_lists(full() ? 300 : 100, {.group_size = 16, .full_unroll_factor = 2});
}

TEST_CASE("a blocking call names the bad value") {
  const auto run = [](ReductionDesc desc, const auto& add_lists, const auto&... lists) {
    desc.src.shape = {4};
    const RaggedCase ragged = add_lists(desc, lists...);
    return [ragged] {
      const std::vector<Bytes> inputs = ragged.inputs();
      Bytes result(buffer_bytes(destination(ragged.desc)));
      native().create(ragged.desc).run({inputs.begin(), inputs.end()}, {result});
    };
  };
  check_refused("segments[2] is 1; use 3 to 4: offsets may not fall, nor pass the number of rows",
                run(sum, with_segments, Integers{0, 3, 1, 9}));
  check_refused("segments[0] is -1", run(sum, with_segments, Integers{-1, 4}));
  check_refused("indices[1] is 4; use 0 to 3",
                run(sum, with_indices, Integers{0, 3}, Integers{0, 4, 5}));
  check_refused("keys[3] is -7; use 0 to 1", run(mean, with_keys, Integers{0, 1, 1, -7}, 2));
}

TEST_CASE("lists that make no sense are refused at once") {
  const auto refused = [](std::string_view text, const std::string& json) {
    check_refused(text, [&] { parse_problems(R"({"alg": "sum", )" + json + "}"); });
  };
  refused("keys do not go with segments", R"("shape": [4], "segments": 2, "bins": 2)");
  refused("indices need segments", R"("shape": [4], "indices": 2)");
  refused("rank 0", R"("shape": [], "segments": 2)");
  refused("one of the source's 2 axes", R"("shape": [4, 4], "segments": 2, "axes": [0, 1])");
  refused("segments are f32", R"("shape": [4], "segments": 2, "segments_type": "f32")");
  refused("bins is -1", R"("shape": [4], "bins": -1)");
  refused("keys[0] is out of range", R"("shape": [4], "bins": 0)");
  refused("indices[0] is out of range", R"("shape": [0], "segments": 1, "indices": 1)");
  refused("keys_type applies only with bins", R"("shape": [4], "keys_type": "s64")");
  refused("absent.npy", R"("shape": [4], "segments": "absent.npy")");
  ReductionDesc desc = with_segments(sum, {0, 4}).desc;
  check_refused("use one of: segment_rows", [&] { plan(desc, {}, {.schedule = Schedule::rows}); });
  check_refused("preload is impossible", [&] { plan(desc, {}, {.preload = true}); });
  check_refused("use two_pass", [&] { plan(desc, {}, {.global_acc = GlobalAcc::atomic}); });
  const ReductionDesc many_bins{.src = sum.src, .keys = {{100000}}};
  CHECK(plan(many_bins, {}, {.group_size = 256}).phases[0].config.schedule == Schedule::bins);
  check_refused("by axes", [&] { plan(sum, {}, {.schedule = Schedule::bins}); });
}

TEST_CASE("a ragged problem comes back from its JSON") {
  for (const std::string lists :
       {R"("segments":"any","segments_type":"u64","indices":7)", R"("bins":5,"keys_type":"s64")"}) {
    const std::string json = R"({"name":"x","alg":"sum","src_type":"f32","shape":[9],)" + lists +
                             R"(,"set":{"preload":false}})";
    CHECK(to_json(parse_problems(json).front()) == json);
  }
}

void give_sizes(std::mt19937& random, ReductionDesc& desc) {
  const auto size = [&](int most_bits) {
    return 1 + static_cast<std::int64_t>(random() % (1U << random() % 31)) %
                   (std::int64_t{1} << most_bits) * (random() % 9 == 0 ? 16 : 1);
  };
  for (std::int64_t& extent : desc.src.shape) extent = size(6);
  desc.src.shape[0] = size(30);
  for (TensorDesc& input : desc.more_inputs) input.shape = desc.src.shape;
  if (desc.segments) desc.segments->count = size(30);
  if (desc.indices) desc.indices->count = size(30);
  if (desc.keys) desc.keys->bins = size(20);
}

TEST_CASE("the kernels to precompile serve every size of a ragged problem") {
  std::mt19937 random(9);
  for (int turn = 0; turn < 90; ++turn) {
    Target target =
        parse_target(std::array{"generic-cpu", "generic-gpu", "nvidia:sm_90"}.at(random() % 3));
    ReductionDesc desc{
        .alg = one_of(random, folding_algs()),
        .src = {one_of(random, real_types()), std::vector(1 + random() % 3, any_extent)},
        .order = random() % 3 == 0 ? Order::deterministic : Order::any};
    desc = with_inputs(desc);
    if (turn % 3 < 2) desc.segments = {any_extent};
    if (turn % 3 == 1) desc.indices = {any_extent, Type::u64};
    if (turn % 3 == 2) desc.keys = {any_extent};
    const std::vector<KernelConfig> any_size = candidates({.desc = desc}, target);
    for (int call = 0; call < 30; ++call) {
      give_sizes(random, desc);
      const std::vector<KernelConfig> one_size = candidates({.desc = desc}, target);
      target.compute_units = 1 << (random() % 9);
      for (const Phase& phase : plan(desc, target).phases) {
        const KernelConfig key = source_key(phase.config);
        if (std::ranges::count(any_size, key) * std::ranges::count(one_size, key) != 1)
          FAIL(to_json({.desc = desc}), " on ", target.name, " needs ", key);
      }
    }
  }
}

TEST_CASE("the tool takes lists from files, with and without a bundle") {
  const Scratch scratch;
  const auto save = [&](const char* name, Type type, const Values& values) {
    std::string path = scratch.path() / name;
    formats::write_npy(path, type, {std::ssize(values)}, encode(values, type));
    return path;
  };
  const std::string x = save("x.npy", Type::f32, {1, 2, 3, 4});
  const std::string offsets = save("offsets.npy", Type::s32, {0, 1, 1, 3});
  const std::string picks = save("picks.npy", Type::s32, {3, 3, 1});
  const Words run{"run", x, "--alg", "sum"};
  CHECK(clfold(run + Words{"--segments", offsets}).out == "[1, 0, 5]\n");
  CHECK(clfold(run + Words{"--segments", offsets, "--indices", picks}).out == "[4, 0, 6]\n");
  CHECK(clfold({"run", x, "--alg", "mean", "--keys", offsets, "--bins", "4"}).out ==
        "[1, 2.5, nan, 4]\n");
  check_failure(run + Words{"--segments", picks}, 2, "segments[2] is 1");
  check_failure(run + Words{"--segments", x}, 2, "segments are f32");
  check_failure(run + Words{"--segments", "3"}, 2, "--segments needs a .npy file");
  CHECK(clfold(run + Words{"--keys", offsets}).out == "[1, 5, 0, 4]\n");
  CHECK(clfold(run + Words{"--keys", offsets, "--missing-key=3"}).out == "[1, 5]\n");
  check_failure(run + Words{"--keys", picks, "--bins", "4"}, 2,
                "there are 3 keys, but the source has 4 rows");

  const Words problem{"--alg", "sum", "--shape", "4", "--segments", offsets};
  const std::string bundle = scratch.path() / "segments.bundle";
  CHECK(clfold(Words{"plan"} + problem).out.find("grouping=segments") != std::string::npos);
  CHECK(clfold(Words{"source"} + problem).out.find("find_path") != std::string::npos);
  CHECK(clfold(Words{"bench", "--quick"} + problem).status == 0);
  CHECK(clfold({"verify", "--alg", "sum", "--shape", "4", "--segments", picks}).status == 2);
  REQUIRE(clfold(Words{"precompile", "-o", bundle} + problem).status == 0);
  CHECK(clfold(Words{"verify"} + problem,
               {"CLFOLD_BUNDLE=" + bundle, "CLFOLD_JIT=0", "CLFOLD_CACHE_MAX_SIZE=0"})
            .out.ends_with("1 passed, 0 failed\n"));
}

}  // namespace
}  // namespace clfold::test::lists_test
