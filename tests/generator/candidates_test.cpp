// The list of kernels to precompile, held against what the planner does choose.
#include "plan/candidates.hpp"

#include <unordered_set>

#include "fixture.hpp"
#include "plan/key_check.hpp"

namespace clfold::test::candidates_test {
namespace {

TEST_SUITE_BEGIN("candidates");

using Keys = std::unordered_set<KernelConfig>;

Keys listed(const Problem& problem, const Target& target) {
  Keys keys;
  for (const Candidate& each : candidates_with_fallbacks(problem, target)) keys.insert(each.config);
  return keys;
}

/// A device that a named target stands for.
Target random_device(std::mt19937& random, Target target) {
  target.compute_units = 1 << (random() % 11);
  if (!target.cpu && target.back_end == BackEnd::portable && random() % 2 == 0) {
    target.max_group_size = static_cast<int>(1 + random() % 256);
    target.f64 = random() % 2 == 0;
  }
  return target;
}

/// Gives each `any_extent` a size, from none to billions.
ReductionDesc random_instance(std::mt19937& random, ReductionDesc desc) {
  double room = 36;
  for (std::int64_t& extent : desc.src.shape) {
    if (extent != any_extent) continue;
    const double bits =
        std::uniform_real_distribution(0.0, room)(random) / (random() % 2 == 0 ? 1 : 4);
    extent = std::llround(std::exp2(bits)) - (random() % 8 == 0 ? 1 : 0);
    room -= bits;
    desc.src.offset += static_cast<std::int64_t>(random() % 2 * (random() % 20));
  }
  for (TensorDesc& input : desc.more_inputs) input.shape = desc.src.shape;
  return desc;
}

/// Returns whether the planner took the descriptor.
bool check_listed(const Keys& keys, const Problem& call, const Target& device) {
  Plan planned;
  if (refused_for(
          {refusal::no_f64, refusal::nothing_to_select, refusal::too_long_for_one_group,
           refusal::workspace_too_large, refusal::before_the_buffer, refusal::overlapping_results},
          [&] { planned = plan(call.desc, device, call.pins); }))
    return false;
  for (const Phase& phase : planned.phases) {
    KernelConfig twin = source_key(phase.config);
    if (has_unaligned_twin(twin)) twin.load = Load::unaligned;
    if (keys.contains(source_key(phase.config)) && keys.contains(twin)) continue;
    FAIL(to_json(call), " on ", device.name, " needs ", phase.config);
  }
  return true;
}

Problem random_problem(std::mt19937& random) {
  const Alg alg = one_of(random, folding_algs());
  const Type type = one_of(random, real_types());
  Problem problem{.desc = random_view(random, Alg::sum, type, random() % 4 == 0 ? 8 : 3, 1e6)};
  problem.desc.alg = alg;
  problem.desc.more_inputs.resize(problem.desc.alg.input_count() - 1, {Type::f16});
  if (random() % 3 > 0) {
    problem.desc.src = {type, problem.desc.src.shape};
    problem.desc.dst = {};
  }
  if (random() % 4 == 0) problem.desc.more_outputs = {{Alg::variance}, {Alg::argmin}};
  if (random() % 4 == 0) problem.desc.dst.type = Type::f32;
  if (random() % 4 == 0) problem.desc.order = Order::deterministic;
  const bool few_outputs = buffer_bytes(destination(problem.desc)) < 10000;
  if (random() % 8 == 0 && few_outputs)
    problem.pins.global_acc = random() % 2 == 0 ? GlobalAcc::none : GlobalAcc::two_pass;
  if (random() % 8 == 0) problem.pins.vect_size = 1;
  if (random() % 8 == 0) problem.pins.full_unroll_factor = 16;
  return problem;
}

TEST_CASE("every key that the planner chooses, on any device of a target, is listed") {
  std::mt19937 random(3);
  int planned = 0;
  for (const char* name : {"generic-cpu", "generic-gpu", "nvidia:sm_90", "amd:gfx90a", "intel"}) {
    const Target target = parse_target(name);
    for (int i = 0; i < (full() ? 2000 : 40); ++i) {
      Problem problem = random_problem(random);
      for (std::int64_t& extent : problem.desc.src.shape) {
        if (i % 4 > 0 && random() % 2 == 0) extent = any_extent;
      }
      for (TensorDesc& input : problem.desc.more_inputs) input.shape = problem.desc.src.shape;
      const Keys keys = listed(problem, target);
      for (int call = 0; call < 50; ++call) {
        planned += static_cast<int>(check_listed(
            keys, {.desc = random_instance(random, problem.desc), .pins = problem.pins},
            random_device(random, target)));
      }
    }
  }
  CHECK(planned > 8000);
}

TEST_CASE("the columns that read a batch's short planes are listed") {
  const Target target = parse_target("nvidia:sm_90");
  Problem problem{.desc = {.alg = Alg::variance,
                           .src = {Type::bf16, {any_extent, any_extent, 7, 7}},
                           .axes = {0, 2, 3}}};
  const Keys keys = listed(problem, target);
  for (const std::int64_t channels : {3, 64, 2049}) {
    problem.desc.src.shape = {256, channels, 7, 7};
    CHECK(plan(problem.desc, target).phases[0].config.schedule == Schedule::columns);
    CHECK(check_listed(keys, problem, target));
    CHECK(check_listed(listed(problem, target), problem, target));
  }
}

TEST_CASE("the list leaves out what a problem's known extents rule out") {
  const Target cpu = parse_target("generic-cpu");
  CHECK(listed({.desc = {.src = {Type::f32, {4096}}}}, cpu).size() == 2);
  CHECK(listed({.desc = {.src = {Type::f32, {any_extent}}}}, cpu).size() == 10);
  CHECK(listed({.desc = {.src = {Type::f32, {any_extent, 64}}, .axes = {1}}}, cpu).size() == 10);
  CHECK(listed({.desc = {.src = {Type::f32, {0, 64}}, .axes = {1}}}, cpu).empty());
}

TEST_CASE("a pin that no size allows is refused") {
  check_refused("group_size 100", [] {
    candidates({.desc = {.src = {Type::f32, {any_extent}}}, .pins = {.group_size = 100}}, {});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::candidates_test
