// Order batch_invariant: an output has the same bits alone and in any batch.
#include <cstring>

#include "calls.hpp"

namespace clfold::test::invariance_test {
namespace {

TEST_SUITE_BEGIN("invariance" * doctest::skip(lesser_device()));

/// Where one output's elements lie among those of others.
struct Batch {
  std::int64_t size = 1;
  std::int64_t place = 0;
  std::int64_t offset = 0;  ///< of the source, in elements
  std::int64_t gap = 0;     ///< the elements between rows
};

/// The results for one row, or one column, when it lies in a batch of random others.
Values results_in(const Engine& engine, ReductionDesc desc, const Bytes& elements, bool column,
                  Batch batch) {
  const std::size_t size = size_of(desc.src.type);
  const auto length = static_cast<std::int64_t>(elements.size() / size);
  desc.src.shape = column ? std::vector{length, batch.size} : std::vector{batch.size, length};
  desc.src.offset = batch.offset;
  desc.src.strides = {desc.src.shape[1] + batch.gap, 1};
  desc.axes = {column ? 0 : 1};
  desc.order = Order::batch_invariant;
  const auto place_of = [&](std::int64_t i, std::int64_t gap) {
    return column ? i * (batch.size + gap) + batch.place : batch.place * (length + gap) + i;
  };
  Bytes src = checking::random_inputs(desc, static_cast<std::uint64_t>(batch.size))[0];
  for (std::int64_t i = 0; i < length; ++i)
    std::memcpy(&src[static_cast<std::size_t>(batch.offset + place_of(i, batch.gap)) * size],
                &elements[static_cast<std::size_t>(i) * size], size);
  const Reduction reduction = engine.create(desc);
  INFO(context(reduction));
  const Bytes dst = checking::run_guarded(engine, reduction, {src})[0];
  if (batch.size <= 2) CHECK(checking::find_mismatch(desc, {src}, {dst}) == "");
  const auto result = [&](std::int64_t at) {
    return checking::load(Type::f32, &dst[static_cast<std::size_t>(at) * 4]);
  };
  if (reduction.dst().shape.size() == 1) return {result(batch.place)};
  Values results;
  for (std::int64_t i = 0; i < length; ++i) results.push_back(result(place_of(i, 0)));
  return results;
}

/// The results are of f32, so that narrowing hides no difference.
void check_invariant(const Engine& engine, Alg alg, Type type, std::int64_t length, bool column) {
  const ReductionDesc desc{.alg = alg, .src = {type, {length}}, .dst = {.type = Type::f32}};
  const Bytes elements = checking::random_inputs(desc, 99)[0];
  const Values alone = results_in(engine, desc, elements, column, {});
  // A CPU runs the kernels unoptimised in the quick tests.
  const std::int64_t most = engine.device().kind == "gpu" || full() ? 1 << 25 : 1 << 20;
  for (const Batch batch :
       {Batch{1, 0, 1}, {2, 1, 0}, {67, 38, 3}, {67, 5, 0, 9}, {4096, 4095, 0}}) {
    if (batch.size * length > most) continue;
    INFO(to_string(alg), column ? " of a column of " : " of a row of ", length, " ",
         to_string(type), " in a batch of ", batch.size, " on ", engine.target().name);
    CHECK((results_in(engine, desc, elements, column, batch) == alone));
  }
}

TEST_CASE("a row or a column has the same bits alone and in batches, at any place and alignment") {
  for (const Engine& engine : engines()) {
    for (const Alg alg : {Alg::variance, Alg::softmax}) {
      for (const std::int64_t length : {3, 23, 48, 101, 4096, 5003, 300000}) {
        for (const bool column : {false, true})
          check_invariant(engine, alg, Type::f32, length, column);
      }
    }
  }
}

TEST_CASE("so it has for every operator that rounds") {
  std::vector<Alg> algs{Alg::sum, Alg::logsumexp, Alg::layer_norm};
  if (full() || native().device().kind == "gpu")
    algs.insert(algs.end(), {Alg::mul, Alg::mean, Alg::stddev, Alg::norm, Alg::log_softmax,
                             Alg::rms_norm, Alg::normalize});
  for (const Alg alg : algs) {
    for (const std::int64_t length : {200, 1001})
      check_invariant(native(), alg, Type::bf16, length, false);
  }
}

TEST_CASE("the axes on both sides of a batch of one stay apart") {
  ReductionDesc desc{
      .src = {Type::f32, {6, 1, 35}}, .axes = {0, 2}, .order = Order::batch_invariant};
  const Phase alone = plan(desc, parse_target("nvidia:sm_90")).phases.at(0);
  desc.src.shape[1] = 500;
  const Phase batched = plan(desc, parse_target("nvidia:sm_90")).phases.at(0);
  CHECK(alone.nest.reduced.size() == 2);
  CHECK(std::tie(alone.config.schedule, alone.config.vect_size, alone.config.local_acc,
                 alone.splits) == std::tie(batched.config.schedule, batched.config.vect_size,
                                           batched.config.local_acc, batched.splits));
}

TEST_CASE("what would let the batch decide the order is refused") {
  ReductionDesc desc{.src = {Type::f32, {100}}, .order = Order::batch_invariant};
  check_refused("global_acc atomic is impossible with order batch_invariant",
                [&] { plan(desc, native().target(), {.global_acc = GlobalAcc::atomic}); });
  check_refused("order batch_invariant has no partial result",
                [&] { static_cast<void>(native().partial(desc)); });
  desc.segments = {.count = 3};
  check_refused("order batch_invariant is impossible for ragged data",
                [&] { plan(desc, native().target()); });
}

}  // namespace
}  // namespace clfold::test::invariance_test
