// Many tensors in one call, against the host reference of each alone.
#include "calls.hpp"
#include "plan/candidates.hpp"
#include "transformed.hpp"

namespace clfold::test::many_test {
namespace {

TEST_SUITE_BEGIN("many" * doctest::skip(lesser_device()));

/// Tensors with random elements, on the host and on a device.
struct List {
  std::vector<ReductionDesc> descs;  ///< of each tensor alone
  std::vector<ManyTensor> tensors{};
  std::vector<std::vector<Bytes>> data{};
  checking::DeviceInputs buffers{};

  List(const Engine& engine, std::vector<ReductionDesc> all) : descs(std::move(all)) {
    for (const ReductionDesc& desc : descs) {
      tensors.push_back({call_inputs(desc)});
      for (const Bytes& bytes : data.emplace_back(checking::random_inputs(desc, data.size())))
        buffers.push_back(checking::upload(engine, bytes));
    }
  }

  [[nodiscard]] std::vector<Memory> memory() const {
    return transformed(buffers, &checking::DeviceBuffer::memory);
  }
};

/// Calls twice, which shows a workspace left dirty.
std::vector<Bytes> results_of(const Engine& engine, const ManyReduction& many, std::size_t outputs,
                              const std::vector<Memory>& inputs) {
  std::array<std::vector<Bytes>, 2> runs;
  for (std::vector<Bytes>& results : runs) {
    std::vector<checking::GuardedDestination> dsts;
    while (dsts.size() < outputs) dsts.emplace_back(engine, many.dst(dsts.size()));
    many.enqueue(
        engine.own_stream(),
        {.inputs = inputs, .outputs = transformed(dsts, &checking::GuardedDestination::memory)});
    results = transformed(dsts, [&](const auto& dst) { return dst.read(engine.own_stream()); });
  }
  CHECK((runs[0] == runs[1]));
  return runs[0];
}

void check_each(const Engine& engine, const std::vector<ReductionDesc>& descs) {
  const List list(engine, descs);
  const ManyReduction many = engine.create_many(descs.front(), list.tensors, ManyResults::each);
  const std::vector<Bytes> results =
      results_of(engine, many, descs.front().output_count(), list.memory());
  for (std::size_t output = 0; output < results.size(); ++output) {
    const std::size_t size = size_of(many.dst(output).type);
    for (std::size_t t = 0; t < descs.size(); ++t) {
      INFO(to_json({.desc = descs[t]}), " on ", engine.target().name);
      CHECK(checking::find_mismatch(descs[t], {list.data[t].begin(), list.data[t].end()},
                                    {std::span(results[output]).subspan(t * size, size)},
                                    output) == "");
    }
  }
}

std::vector<ReductionDesc> of_sizes(const ReductionDesc& desc,
                                    const std::vector<std::int64_t>& sizes) {
  int turn = 0;
  return transformed(sizes, [&](std::int64_t size) {
    ReductionDesc one = desc;
    one.src = {desc.src.type, {size}, {}, turn++ % 5};
    return one;
  });
}

TEST_CASE("each tensor has its own result, whatever its size and alignment") {
  for (const Engine& engine : engines()) {
    check_each(engine, of_sizes({.alg = Alg::norm}, {768, 0, 1, 3, 16384, 16385, 200003, 0, 7}));
    check_each(engine,
               of_sizes({.alg = Alg::argmax, .src = {Type::u8}, .more_outputs = {{Alg::variance}}},
                        {5, 70001, 31, 1000}));
  }
}

TEST_CASE("views may have any rank and strides, and several inputs") {
  for (const Engine& engine : engines()) {
    for (const Alg alg : {Alg::argmin, Alg::dot}) {
      std::mt19937 random(24);
      std::vector<ReductionDesc> descs;
      while (descs.size() < 25) {
        const ReductionDesc view = random_view(random, alg, Type::f32, 4, 40000);
        ReductionDesc whole{.alg = alg, .src = view.src, .more_inputs = view.more_inputs};
        for (TensorDesc& input : whole.more_inputs) input = view.src;
        if (std::ranges::count(view.src.shape, 0) == 0) descs.push_back(whole);
      }
      for (const std::int64_t n : {16, 33}) {
        const TensorDesc interior{Type::f32, {n, n, n}, {2000, 40, 1}, 7};
        descs.push_back({.alg = alg,
                         .src = interior,
                         .more_inputs = std::vector(descs[0].more_inputs.size(), interior)});
      }
      check_each(engine, descs);
    }
  }
}

TEST_CASE("more buffers than a kernel takes give one result, and an index counts through them") {
  for (const Engine& engine : engines()) {
    const ReductionDesc desc{.alg = Alg::sum, .src = {Type::s32}, .more_outputs = {{Alg::argmax}}};
    checking::DeviceInputs buffers;
    for (int t = 0; t < 700; ++t)
      buffers.push_back(checking::upload(engine, encode({1, t == 650 ? 9.0L : 2, 3}, Type::s32)));
    const std::vector<ManyTensor> tensors(buffers.size(), {{{Type::s32, {3}}}});
    const ManyReduction many = engine.create_many(desc, tensors, ManyResults::all);
    const std::vector<Bytes> results =
        results_of(engine, many, 2, transformed(buffers, &checking::DeviceBuffer::memory));
    CHECK(decode(results[0], many.dst(0)) == Values{4207});
    CHECK(decode(results[1], many.dst(1)) == Values{1951});
    const ManyReduction none = engine.create_many(desc, {}, ManyResults::all);
    CHECK(decode(results_of(engine, none, 2, {})[1], none.dst(1)) == Values{-1});
  }
}

TEST_CASE("each tensor has its own parameters, on the host and into a partial result") {
  const ReductionDesc desc{.alg = Operator(Alg::max).over("fabs(x) / dx"),
                           .src = {Type::f32, {any_extent}},
                           .params = {{"dx", 1.0}}};
  const std::vector<float> coarse{9, -3, 1, 9};
  const std::vector<float> fine{2, 1};
  const std::vector<ManyTensor> tensors{{{{Type::f32, {2}, {}, 1}}},
                                        {{{Type::f32, {2}}}, {{"dx", 0.25}}}};
  for (const Engine& engine : engines()) {
    std::array<float, 2> speeds{};
    const ManyReduction many = engine.create_many(desc, tensors, ManyResults::each);
    many.run({coarse, fine}, {speeds});
    CHECK(speeds == std::array<float, 2>{3, 8});
    const checking::DeviceInputs buffers =
        checking::upload_all(engine, {encode({9, -3, 1, 9}, Type::f32), encode({2, 1}, Type::f32)});
    Partial partial = engine.partial(desc);
    partial.add_many(engine.own_stream(), many, {.inputs = {buffers[0].memory, buffers[1].memory}});
    partial.finish({std::span(speeds).first(1)});
    CHECK(speeds[0] == 8);
  }
}

TEST_CASE("a prepared problem compiles nothing later") {
  const Engine engine = beside_native();
  const Problem problem =
      parse_problems(
          R"({"alg": "sum", "src_type": "s32", "shape": [null, null], "strides": [null, 1], "max_shape": [9000, 9000], "many": true})")
          .front();
  CHECK(to_json(parse_problems(to_json(problem)).front()) == to_json(problem));
  Problem unbounded = problem;
  unbounded.max_shape.clear();
  CHECK(candidates(problem, engine.target()).size() <
        candidates(unbounded, engine.target()).size());
  if (!engine.target().cpu) return;  // a GPU's kernels are too many to compile here
  engine.prepare(problem);
  const EngineStats before = engine.stats();
  for (const std::int64_t n : {1, 3, 40, 3000}) {
    check_random(engine, {.src = {Type::s32, {n, n}, {n + 4, 1}, 2}});
    static_cast<void>(
        engine.create_many(problem.desc, {{{{Type::s32, {n, n}, {n + 4, 1}}}}}, ManyResults::all));
  }
  CHECK(engine.stats().compiled + engine.stats().disk_hits == before.compiled + before.disk_hits);
}

TEST_CASE("a bad list or call is refused by name") {
  const std::vector<ManyTensor> two(2, {{{Type::f32, {4}}}});
  const auto create = [](const ReductionDesc& desc, const std::vector<ManyTensor>& tensors) {
    return native().create_many(desc, tensors, ManyResults::each);
  };
  check_refused("median cannot take many tensors", [&] { create({.alg = Alg::median}, two); });
  check_refused("give no axes", [&] { create({.axes = {0}}, two); });
  check_refused("tensor 1: its src is f64", [&] { create({}, {two[0], {{{Type::f64, {4}}}}}); });
  check_refused("tensor 0: the parameter 'dx' is unknown", [&] {
    create({}, {{two[0].inputs, {{"dx", 1.0}}}});
  });
  check_refused("tensor 1: its correction differs", [&] {
    static_cast<void>(native().create_many({.alg = Alg::variance},
                                           {two[0], {two[0].inputs, {{"correction", 1.0}}}},
                                           ManyResults::all));
  });
  const ManyReduction many = create({.alg = Alg::norm}, two);
  check_refused("skip_nan and order", [&] {
    native()
        .partial({.alg = Alg::norm, .skip_nan = true})
        .add_many(native().own_stream(), many, {});
  });
  const checking::DeviceBuffer buffer = checking::upload(native(), Bytes(16));
  const checking::DeviceBuffer dst = checking::upload(native(), Bytes(8));
  const auto call = [&](std::vector<Memory> inputs, Memory output) {
    many.enqueue(native().own_stream(), {.inputs = std::move(inputs), .outputs = {output}});
  };
  check_refused("these tensors take 2 and 1", [&] { call({buffer.memory}, dst.memory); });
  check_refused("tensor 1's src buffer has", [&] {
    call({buffer.memory, buffer.from(4)}, dst.memory);
  });
  check_refused("tensor 0's src and dst overlap", [&] {
    call({buffer.memory, buffer.memory}, buffer.memory);
  });
}

}  // namespace
}  // namespace clfold::test::many_test
