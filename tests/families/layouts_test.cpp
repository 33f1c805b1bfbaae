// Axes, strides and offsets. An integer sum shows any element missed or read twice, and argmax any
// wrong index.
#include <algorithm>

#include "fixture.hpp"
#include "host/reference.hpp"

namespace clfold::test::layouts_test {
namespace {

TEST_SUITE_BEGIN("layouts");

TEST_CASE("every transpose, with every set of axes") {
  const std::vector<std::int64_t> shape{3, 8, 5, 20};
  std::vector<std::size_t> order{0, 1, 2, 3};
  do {
    ReductionDesc desc{.src = {Type::s32, shape, {0, 0, 0, 0}}};
    std::int64_t stride = 1;
    for (const std::size_t axis : order)
      desc.src.strides[axis] = std::exchange(stride, stride * shape[axis]);
    for (int set = 0; set < 16; ++set) {
      std::vector<int> axes;
      for (int axis = 0; axis < 4; ++axis) {
        if ((set >> axis & 1) != 0) axes.push_back(axis);
      }
      desc.axes = Axes(axes);
      for (const Engine& engine : engines()) check_random(engine, desc);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("seeded random views") {
  std::mt19937 random(1);
  for (int i = 0; i < (full() ? 3000 : 120); ++i) {
    const ReductionDesc desc =
        i % 2 == 0 ? random_view(random, Alg::sum, Type::s32, i % 10 == 0 ? max_rank : 5, 2e5)
                   : random_view(random, Alg::argmax, Type::u8, 4, 1e5);
    for (const Engine& engine : engines()) check_random(engine, desc);
  }
}

TEST_CASE("seeded random operators and types on random views") {
  std::mt19937 random(2);
  for (std::size_t i = 0; i < (full() ? 400 : 10); ++i) {
    const Alg alg = one_of(random, folding_algs());
    const Type type = one_of(random, real_types());
    check_random(engines()[i % 2], random_view(random, alg, type, 6, 5e5));
  }
}

TEST_CASE("rank 12, with no two axes that merge") {
  const ReductionDesc desc{.src = {Type::s32, {2, 3, 2, 2, 3, 2, 2, 2, 3, 2, 2, 5}},
                           .axes = {0, 2, 4, 6, 8, 10}};
  for (const Engine& engine : engines()) check_random(engine, desc);
}

TEST_CASE("rows and columns from every misaligned start") {
  for (std::int64_t offset = 0; offset <= 16; ++offset) {
    for (const std::int64_t width : {3, 49, 64, 1000}) {
      for (const int axis : {0, 1}) {
        const ReductionDesc desc{
            .alg = Alg::argmax, .src = {Type::u8, {67, width}, {}, offset}, .axes = {axis}};
        for (const Engine& engine : engines()) check_random(engine, desc);
      }
    }
  }
}

TEST_CASE("short runs between which other outputs lie, as in NCHW") {
  std::mt19937 random(3);
  const auto draw = [&](std::int64_t least, std::int64_t most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  const Engine gpu = native().target().cpu ? generic_gpu() : native();
  int stacked = 0;
  for (int i = 0; i < 120; ++i) {
    // Whole or sliced, with one or two further axes of each kind, and sometimes backwards.
    const std::int64_t run = draw(2, i % 4 == 0 ? 250 : 20);
    const std::int64_t pitch = run + (i % 3 == 0 ? draw(0, run) : 0);
    const std::int64_t outputs = draw(1, 2000 / pitch) * (i % 5 < 2 ? 16 : 1) + i % 5 / 4;
    const std::int64_t rows = draw(16, 40);
    const std::int64_t plane = rows * outputs * pitch;
    const bool backwards = i % 7 == 0;
    ReductionDesc desc{.alg = i % 2 == 0 ? Alg::sum : Alg::argmax,
                       .src = {i % 2 == 0 ? Type::s32 : Type::u8,
                               {draw(1, 2), draw(1, 2), rows, outputs, run},
                               {2 * plane, plane, outputs * pitch, pitch, 1}},
                       .axes = {0, 2, 4}};
    if (backwards)
      desc.src.offset = (rows - 1) * std::exchange(desc.src.strides[2], -outputs * pitch);
    const Pins pins{.schedule = Schedule::columns};
    stacked += plan(desc, gpu.target(), pins).phases[0].stacked_rows == run ? 1 : 0;
    check_random(gpu, desc, pins);
  }
  CHECK(stacked > 100);
}

TEST_CASE("columns that follow each other in the source are read by vectors, in any order") {
  for (const std::int64_t middle : {8, 9}) {
    const ReductionDesc desc{.alg = Alg::argmax,
                             .src = {Type::u8, {70, 6, middle, 2}, {12 * middle, 1, 6, 6 * middle}},
                             .axes = {0}};
    CHECK(plan(desc, generic_gpu().target()).phases[0].config.vect_size > 1);
    for (const Engine& engine : engines()) check_random(engine, desc);
  }
}

TEST_CASE("of equal bytes in one vector the first wins, whichever way the row runs") {
  Values values(256, 1);
  values[130] = values[133] = 2;
  const ReductionDesc forwards{.alg = Alg::argmax, .src = {Type::u8, {2, 64}, {128, 1}}};
  const ReductionDesc backwards{.alg = Alg::argmax, .src = {Type::u8, {2, 64}, {128, -1}, 63}};
  for (const Engine& engine : engines()) {
    check_values({engine}, forwards, encode(values, Type::u8), {66});
    check_values({engine}, backwards, encode(values, Type::u8), {122});
  }
}

TEST_CASE("f16, which has a vector load of its own, from an odd address") {
  for (const int axis : {0, 1}) {
    check_random(native(), {.src = {Type::f16, {67, 333}, {}, 1}, .axes = {axis}});
  }
}

TEST_CASE("overlapping windows") {
  for (const Engine& engine : engines()) {
    for (const int axis : {0, 1})
      check_random(engine, {.src = {Type::s32, {500, 7}, {2, 1}}, .axes = {axis}});
  }
}

TEST_CASE("a misaligned byte offset gives the same bits") {
  const ReductionDesc desc{
      .src = {Type::f32, {3, 100000}}, .axes = {1}, .order = Order::deterministic};
  const Bytes src = checking::random_inputs(desc, 3)[0];
  Bytes shifted(4);
  shifted.insert(shifted.end(), src.begin(), src.end());
  for (const Engine& engine : engines()) {
    const Reduction sum = engine.create(desc);
    const checking::DeviceBuffer buffer = checking::upload(engine, shifted);
    const checking::GuardedDestination dst(engine, sum.dst());
    sum.enqueue(engine.own_stream(), buffer.from(4), dst.memory());
    const Bytes result = dst.read(engine.own_stream());
    CHECK(result == checking::run_guarded(engine, sum, {src})[0]);
    CHECK(checking::find_mismatch(desc, {src}, {result}) == "");
  }
}

TEST_CASE("otherwise it takes the plan of the same offset in the descriptor, and is right") {
  const TensorDesc src{Type::s16, {300, 203}};
  for (const ReductionDesc& desc :
       {ReductionDesc{.src = src, .axes = {0}}, with_inputs({.alg = Alg::dot, .src = src})}) {
    const Engine engine = beside_native({.target = generic_gpu().target().name});
    const Reduction reduction = engine.create(desc);
    const std::vector<Bytes> inputs = checking::random_inputs(desc, 3);
    ReductionDesc moved = desc;
    moved.src.offset = 3;
    static_cast<void>(engine.create(moved));
    const std::uint64_t compiled = engine.stats().compiled;
    Bytes shifted(6);
    shifted.insert(shifted.end(), inputs[0].begin(), inputs[0].end());
    checking::DeviceInputs buffers = checking::upload_all(engine, inputs);
    buffers[0] = checking::upload(engine, shifted);
    buffers[0].memory = buffers[0].from(6);
    const checking::Trial trial(engine, reduction, buffers);
    trial.enqueue();
    CHECK(checking::judge(engine, reduction, inputs, {trial.results()}) == "");
    CHECK(engine.stats().compiled == compiled);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::layouts_test
