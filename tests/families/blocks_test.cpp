// Layouts by tag, and destinations by shape.
#include <algorithm>
#include <cmath>

#include "host/view.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"
#include "process.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::blocks_test {
namespace {

TEST_SUITE_BEGIN("blocks");

std::string layout_of(const std::string& tag, std::size_t rank) {
  return destination({.src = {.shape = std::vector<std::int64_t>(rank, 2)},
                      .axes = Axes::none(),
                      .dst = {.layout = tag}})
      .layout;
}

ReductionDesc random_problem(std::mt19937& random, Alg alg, Type type) {
  const std::array tags{"abx", "axb", "aBx16b", "aBx8b", "ABx4a8b", "ABx4b2a4b", "Axb8a", "bCad4c"};
  ReductionDesc desc{.alg = alg, .src = {.type = type, .layout = tags.at(random() % tags.size())}};
  desc.dst.layout = random() % 3 == 0 ? "any" : tags.at(random() % tags.size());
  desc.dst.offset = static_cast<std::int64_t>(random() % 2 * 3);
  desc.dst.shape.emplace();
  for (const unsigned most : {11U, 50U, 9U, 6U}) {
    desc.src.shape.push_back(static_cast<std::int64_t>(
        random() % 4 == 0 ? std::max(most / 16 * 16, 1U) : 1 + random() % most));
    desc.dst.shape->push_back(random() % 2 == 0 ? 1 : desc.src.shape.back());
  }
  return with_inputs(desc);
}

TEST_CASE("tags and their aliases name the same layouts") {
  CHECK(layout_of("abx", 4) == "abcd");
  CHECK(layout_of("axb", 5) == "acdeb");
  CHECK(layout_of("axb", 1) == "a");
  CHECK(layout_of("nchw", 4) == "abcd");
  CHECK(layout_of("NHWC", 4) == "acdb");
  CHECK(layout_of("nChw16c", 4) == "aBcd16b");
  CHECK(layout_of("aBx16b", 3) == "aBc16b");
  CHECK(layout_of("aBx16b", 1) == "a");
  CHECK(layout_of("ABx4b8a2b", 1) == "A8a");
  check_refused("a tensor of rank 2 lacks", [] { layout_of("abx4c", 2); });
  CHECK(layout_of("NCdhw32n16c", 5) == "ABcde32a16b");
  CHECK(layout_of("hwio", 4) == "cdba");
  check_refused("it has 4 axes, but the tensor has 3", [] { layout_of("nchw", 3); });
  check_refused("promises a block", [] { layout_of("aBcd", 4); });
  check_refused("a size and then an axis", [] { layout_of("aBcd16", 4); });
  check_refused("names an axis twice", [] { layout_of("abb", 3); });
  check_refused("it is no tag", [] { layout_of("row-major", 2); });
  check_refused("over 2^24", [] { layout_of("Ab99999999a", 2); });
  check_refused("only a destination",
                [] { destination({.src = {.shape = {2}, .layout = "any"}}); });
  check_refused("one or the other", [] {
    destination({.src = {Type::f32, {2, 3}, {3, 1}, 0, "ba"}});
  });
}

TEST_CASE("a blocked tensor has oneDNN's size and addresses") {
  const TensorDesc tensor{.shape = {2, 17, 3, 5}, .layout = "nChw16c"};
  CHECK(buffer_bytes(tensor) == 2 * 32 * 15 * 4);
  // Element (1, 16, 2, 4) is the first of the last block.
  CHECK(checking::View::of(tensor).offset(2 * 17 * 15 - 1) == 2 * 32 * 15 - 16);
  CHECK(checking::View::of({.shape = {3, 9}, .layout = "AB2b4a2b"}).offset(2 * 9 + 7) ==
        16 + 8 + 4 + 1);
}

TEST_CASE("any follows the source, and a shape stands for the axes") {
  ReductionDesc desc{.src = {.shape = {8, 20, 5, 5}, .layout = "nChw16c"},
                     .dst = {.layout = "any", .shape = {{8, 1, 5, 5}}}};
  CHECK(destination(desc).layout == "aBcd16b");
  CHECK(buffer_bytes(destination(desc)) == 8 * 16 * 25 * 4);
  desc.axes = {0};
  check_refused("both axes and a dst shape", [&] { destination(desc); });
  check_refused("dst shape [null, 1] does not fit", [] {
    destination({.src = {.shape = {2, 3}}, .dst = {.shape = {{any_extent, 1}}}});
  });
  desc.dst.shape.reset();
  CHECK(destination(desc).layout == "Abc16a");
  desc.src = {.shape = {4, 5, 6}, .strides = {1, 24, 4}};
  CHECK(destination(desc).strides == std::vector<std::int64_t>{6, 1});
  check_refused("does not fit", [] {
    destination({.src = {.shape = {4, 5}}, .dst = {.shape = {{4, 2}}}});
  });
}

TEST_CASE("padding enters no result, and a destination's is zeros, between any two layouts") {
  std::mt19937 random(11);
  for (int turn = 0; turn < (full() ? 300 : 60); ++turn) {
    const Alg alg = full() ? one_of(random, folding_algs()) : Alg::mean;
    const Type type = full() ? one_of(random, real_types()) : Type::f32;
    const ReductionDesc desc = random_problem(random, alg, type);
    // Without these the problems would need many more kernels.
    const Pins pins = full() ? Pins() : Pins{.global_acc = GlobalAcc::none};
    check_random(full() && turn % 2 == 0 ? generic_gpu() : native(), desc, pins);
  }
}

TEST_CASE("every kind of schedule and merge leaves padding out, and counts indices without it") {
  ReductionDesc desc{.alg = Alg::argmax,
                     .src = {.type = Type::f16, .shape = {5, 41, 7, 9}, .layout = "ABcd4a16b"},
                     .dst = {.layout = "any", .shape = {{1, 1, 7, 1}}},
                     .more_outputs = {{Alg::variance, {.layout = "nhwc"}}}};
  check_random(native(), desc, {.global_acc = GlobalAcc::ordered});
  check_random(generic_gpu(), desc);
  desc = {
      .src = {.shape = {3, 41, 30, 9}, .layout = "aBcd16b"}, .axes = {0, 2, 3}, .keepdims = true};
  desc.dst.layout = "ABcd8a32b";
  check_random(generic_gpu(), desc, {.global_acc = GlobalAcc::two_pass});
  desc.axes = {1};
  desc.dst.layout = "any";
  check_random(generic_gpu(), desc);
}

TEST_CASE("blocks that cannot be walked together are refused") {
  const TensorDesc blocked{.shape = {2, 20, 3}, .layout = "aBc16b"};
  check_refused("give them the same blocks", [&] {
    plan({.alg = Alg::dot, .src = blocked, .more_inputs = {{.shape = {2, 20, 3}}}}, {});
  });
  check_refused("one must divide the other", [&] {
    plan({.alg = Alg::dot,
          .src = blocked,
          .more_inputs = {{.shape = {2, 20, 3}, .layout = "aBc6b"}}},
         {});
  });
  check_refused("blocks of the axis that it divides", [&] {
    plan({.src = {.shape = {20, 3}, .layout = "Ab8a"}, .segments = {{2}}}, {});
  });
  // A destination's blocks need not suit the source's.
  check_random(native(),
               {.alg = Alg::mean, .src = blocked, .axes = {2}, .dst = {.layout = "Ba6b"}});
}

TEST_CASE("the kernels to precompile serve every size of a blocked problem") {
  std::mt19937 random(12);
  for (int turn = 0; turn < 30; ++turn) {
    const Target target = parse_target(turn % 2 == 0 ? "generic-cpu" : "nvidia:sm_90");
    ReductionDesc desc = random_problem(random, turn % 3 == 0 ? Alg::argmin : Alg::sum, Type::f16);
    std::vector<int> axes;
    for (int axis = 0; axis < 4; ++axis) {
      if (random() % 2 == 0) axes.push_back(axis);
    }
    desc = {desc.alg,
            {Type::f16, std::vector(4, any_extent), {}, 0, desc.src.layout},
            Axes(axes),
            true,
            {.layout = desc.dst.layout}};
    const std::vector<KernelConfig> listed = candidates({.desc = desc}, target);
    for (int call = 0; call < 30; ++call) {
      for (std::int64_t& extent : desc.src.shape)
        extent = 1 + static_cast<std::int64_t>(random() % (1U << random() % 9));
      for (const Phase& phase : plan(desc, target).phases) {
        if (std::ranges::count(listed, source_key(phase.config)) == 0)
          FAIL(to_json({.desc = desc}), " on ", target.name, " needs ", phase.config);
      }
    }
  }
}

TEST_CASE("run reads and writes files as they lie in memory") {
  const Scratch scratch;
  const std::string x = scratch.path() / "x.npy";
  formats::write_npy(x, Type::f32, {1, 2, 2, 2}, encode({1, 2, 3, 4, 5, NAN, 7, NAN}, Type::f32));
  const Words run{"run", x, "--alg", "mean", "--src-layout", "aBc2b"};
  CHECK(
      clfold(run + Words{"--shape", "1x3x2", "--dst-shape", "1x3x1", "--dst-layout", "any"}).out ==
      "[[[[2, 3]],\n  [[6, 0]]]]\n");
  CHECK(clfold(run + Words{"--axes", "2"}).out == "[[2, 3, 6, nan]]\n");
  check_failure({"run", x, "--alg", "sum", "--src-layout", "nhwc", "--shape", "2x1x2x2"}, 2,
                "is stored as [2, 2, 2, 1]");
  check_failure(run + Words{"--shape", "1x5x2"}, 2, "is stored as [1, 3, 2, 2]");
  check_failure({"run", x, "--alg", "sum", "--src-layout", "aBc16b"}, 2, "give --shape");
}

}  // namespace
}  // namespace clfold::test::blocks_test
