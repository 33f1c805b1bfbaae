#include <sstream>

#include "fixture.hpp"

namespace clfold::test::pins_test {
namespace {

TEST_SUITE_BEGIN("pins");

const ReductionDesc rows{.src = {Type::s32, {2, 120000}}, .axes = {1}};
const ReductionDesc columns{.src = {Type::s32, {6000, 40}}, .axes = {0}};

/// What a pin must change: the code, less the comment that gives the key, or the launch.
auto effect(const Reduction& reduction) {
  const std::string source = reduction.source();
  const Phase& phase = reduction.plan().phases.front();
  return std::tuple(source.substr(source.find("\n\n")), phase.groups, phase.splits,
                    phase.block_outputs);
}

void check_pin(const Engine& engine, const ReductionDesc& desc, Pins base, std::string_view field,
               std::string_view value) {
  const std::string setting = std::string(field) + "=" + std::string(value);
  INFO(setting);
  const Reduction before = engine.create(desc, base);
  base.set(field, value);
  if (skipped({engine, base}, desc)) return;
  const Reduction after = engine.create(desc, base);
  std::ostringstream key;
  key << after.plan().phases.front().config << ' ';
  CHECK(key.str().find(' ' + setting + ' ') != std::string::npos);
  CHECK(effect(after) != effect(before));
  check_random(engine, desc, base);
}

TEST_CASE("each field changes a GPU kernel or its launch, and the result stays right") {
  std::vector<Engine> gpus{generic_gpu()};
  if (!native().target().cpu) gpus.push_back(native());
  const GlobalAcc usual = lesser_device() ? GlobalAcc::ordered : GlobalAcc::atomic;
  const Pins base{.global_acc = usual, .threads_per_eu = 32};
  for (const Engine& engine : gpus) {
    check_pin(engine, rows, base, "schedule", "columns");
    check_pin(engine, rows, base, "subgroup_size", "4");
    check_pin(engine, rows, base, "local_acc", "8");
    check_pin(engine, columns, base, "local_acc", lesser_device() ? "5" : "50");
    check_pin(engine, rows, {.global_acc = usual, .threads_per_eu = 4096}, "threads_per_eu", "1");
    for (const ReductionDesc& desc : {rows, columns}) {
      check_pin(engine, desc, base, "index_bits", "64");
      check_pin(engine, desc, base, "group_size", lesser_device() ? "8" : "64");
      check_pin(engine, desc, base, "vect_size", "2");
      check_pin(engine, desc, base, "full_unroll_factor", "7");
      check_pin(engine, desc, base, "tail_unroll_factor", "3");
      for (const GlobalAcc merge : all_merges()) {
        if (merge != base.global_acc) check_pin(engine, desc, base, "global_acc", to_string(merge));
      }
    }
    if (!lesser_device())  // whose kernels allow smaller groups than it reports
      check_random(engine, rows, {.group_size = engine.target().max_group_size});
    check_random(engine, {.src = {Type::s32, {999, 31}}, .axes = {1}},
                 {.group_size = 8, .vect_size = 2, .tail_unroll_factor = 3});
  }
}

TEST_CASE("each field that a CPU has changes its kernel or launch") {
  if (!native().target().cpu) return;
  check_pin(native(), rows, {}, "schedule", "columns_cpu");
  if (native().target().loop_limit == 0)  // which would decide the groups by itself
    check_pin(native(), {.src = {Type::s32, {4000, 512}}, .axes = {1}}, {}, "threads_per_eu", "1");
  for (const ReductionDesc& desc : {rows, columns}) {
    check_pin(native(), desc, {}, "index_bits", "64");
    check_pin(native(), desc, {}, "vect_size", "4");
    check_pin(native(), desc, {}, "full_unroll_factor", "7");
    check_pin(native(), desc, {}, "tail_unroll_factor", "3");
    check_pin(native(), desc, {}, "global_acc", "two_pass");
  }
}

TEST_CASE("an impossible pin is refused with the reason") {
  const auto refused = [](const ReductionDesc& desc, const Pins& pins, std::string_view text) {
    check_refused(text, [&] { plan(desc, parse_target("generic-gpu"), pins); });
  };
  refused(rows, {.schedule = Schedule::rows_cpu}, "impossible on target generic-gpu");
  refused(rows, {.schedule = Schedule::short_rows}, "at most 448 bytes");
  refused(rows, {.index_bits = 16}, "use 32 or 64");
  refused({.src = {Type::u8, {1LL << 33}}}, {.index_bits = 32}, "use 64");
  for (const int size : {-1, 0, 100, 512})
    refused(rows, {.group_size = size}, "a power of two from 1 to 256");
  refused(rows, {.subgroup_size = 64}, "from 1 to 32");
  refused(rows, {.vect_size = 8}, "from 1 to 4");
  refused({.src = {Type::s32, {100}, {2}}}, {.vect_size = 4}, "stride 1");
  refused({.src = {Type::s32, {100, 3}, {9, 1}}, .axes = {0}}, {.vect_size = 4}, "aligned rows");
  refused({.alg = Alg::variance, .src = {Type::u8, {99, 64}}, .axes = {0}}, {.vect_size = 16},
          "local memory");
  refused(rows, {.full_unroll_factor = 0}, "full_unroll_factor 0");
  refused(rows, {.tail_unroll_factor = 17}, "tail_unroll_factor 17");
  refused(rows, {.local_acc = 3}, "power of two");
  refused({.src = {Type::s32, {9999, 3}}, .axes = {0}}, {.local_acc = 128}, "use at most 85");
  refused(rows, {.threads_per_eu = 0}, "threads_per_eu 0");
  refused({.alg = Alg::argmax, .src = rows.src}, {.global_acc = GlobalAcc::atomic},
          "no plain operation");
  refused({.src = {Type::f32, {9999}}, .order = Order::deterministic},
          {.global_acc = GlobalAcc::atomic}, "deterministic");
  refused({.src = {Type::f32, {1LL << 30}}}, {.global_acc = GlobalAcc::none}, "accurately");
  refused({.src = {Type::f32, {1 << 24, 64}}, .axes = {1}}, {.global_acc = GlobalAcc::ordered},
          "16 MiB");
  check_refused("use 1", [] { plan(rows, parse_target("generic-cpu"), {.group_size = 2}); });
}

TEST_CASE("pins are checked for an empty destination, and steer the choice of schedule") {
  const Target target = parse_target("generic-gpu");
  const ReductionDesc empty{.src = {Type::f32, {0, 4}}, .axes = {1}};
  check_refused("group_size 7", [&] { plan(empty, target, {.group_size = 7}); });
  const ReductionDesc narrow{.src = {Type::f32, {1000, 7}}, .axes = {1}};
  for (const Pins& pins : {Pins{.full_unroll_factor = 16},
                           {.group_size = 1, .full_unroll_factor = 1},
                           {.local_acc = 2}}) {
    CHECK(plan(narrow, target, pins).phases[0].config.schedule == Schedule::rows);
  }
}

TEST_CASE("remainders count towards the steps that a cascade can take") {
  const ReductionDesc desc{.src = {Type::f32, {32768, 2, 31}}, .axes = {0, 2}};
  const Pins pins{.vect_size = 1, .full_unroll_factor = 32, .global_acc = GlobalAcc::none};
  check_refused("accurately", [&] { plan(desc, parse_target("generic-cpu"), pins); });
}

TEST_CASE("a pin's text is checked") {
  Pins pins;
  check_refused("no field of the key", [&] { pins.set("vector_size", "4"); });
  check_refused("follows from the problem", [&] { pins.set("acc_type", "f64"); });
  check_refused("not a whole number", [&] { pins.set("vect_size", "4x"); });
  check_refused("none, atomic, ordered, two_pass", [&] { pins.set("global_acc", "fast"); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::pins_test
