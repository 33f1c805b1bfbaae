// Histograms against the host reference, which finds NumPy's edges for itself.
#include <cmath>

#include "calls.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"

namespace clfold::test::histograms_test {
namespace {

TEST_SUITE_BEGIN("histograms" * doctest::skip(lesser_device()));

ReductionDesc histogram(const std::string& keys) {
  return desc_of(R"({"alg": "histogram", )" + keys + "}");
}

TEST_CASE("the edges are NumPy's, and the last bin has its upper one") {
  const ReductionDesc desc = histogram(R"("shape": [6], "src_type": "f64", "range": [0, 1])");
  for (const Engine& engine : engines())
    CHECK(results_for(engine, desc, {{0, 0.3, 1, NAN, inf, -1e-300L}})[0] ==
          Values{1, 0, 1, 0, 0, 0, 0, 0, 0, 1});
}

TEST_CASE("every edge and its neighbours fall in their own bins") {
  for (const Type type : {Type::f32, Type::f16}) {
    const Real place = type == Type::f32 ? 0x1p-24L : 0x1p-11L;
    Values values;
    for (int edge = 0; edge <= 77; ++edge) {
      for (int beside = -4; beside <= 4; ++beside)
        values.push_back((-0.7L + edge * 3.1L / 77) * (1 + beside * place));
    }
    const ReductionDesc desc{.alg = Alg::histogram,
                             .src = {type, {std::ssize(values)}},
                             .histogram_bins = 77,
                             .range = {{-0.7, 2.4}}};
    for (const Engine& engine : engines())
      CHECK(checking::verify(engine, engine.create(desc), {encode(values, type)}) == "");
  }
}

TEST_CASE("each output has its histogram, over any axes and with any number of bins") {
  for (const Engine& engine : engines()) {
    for (const std::string keys :
         {R"("shape": [70003], "histogram_bins": 256)",
          R"("shape": [70003], "histogram_bins": 9000)", R"("shape": [900, 37], "axes": [0])",
          R"("shape": [300, 5], "axes": [1], "histogram_bins": 700)",
          R"("shape": [0, 3], "axes": [0])",
          R"("shape": [9, 3, 400], "axes": [0, 2], "keepdims": true, "where": {"shape": [400]})"})
      check_random(engine, histogram(R"("range": [-1, 2], )" + keys));
  }
  check_random(
      native(),
      histogram(
          R"("src_type": "u8", "shape": [5000], "range": [0, 256], "histogram_bins": 256, "dst_type": "f32", "post_ops": "linear:0.5")"));
  check_in_chunks(
      histogram(R"("shape": [300, 3], "axes": [0], "range": [0, 1], "histogram_bins": 50)"), 500);
}

TEST_CASE("precompiling lists the kernels that a histogram of any size takes") {
  for (const char* name : {"generic-cpu", "nvidia:sm_90"}) {
    const Target target = parse_target(name);
    ReductionDesc desc = histogram(R"("shape": [null, null], "axes": [0], "range": [0, 1])");
    const std::vector<KernelConfig> listed = candidates({.desc = desc}, target);
    for (const std::int64_t columns : {1, 3, 1 << 20}) {
      desc.src.shape = {4000, columns};
      for (const Phase& phase : plan(desc, target).phases)
        CHECK(std::ranges::count(listed, source_key(phase.config)) == 1);
    }
  }
}

TEST_CASE("bad bins and ranges are refused by name") {
  const auto refused = [](std::string_view text, const std::string& keys) {
    check_refused(text, [&] { histogram(R"("shape": [9], )" + keys); });
  };
  refused("needs a range", R"("histogram_bins": 4)");
  for (const std::string range : {"[1, 1]", "[2, 1]", R"([0, "nan"])", "[0, 1e39]"})
    refused("range is", R"("range": )" + range);
  for (const std::string bins : {"0", "1048577"})
    refused("use 1 to 1048576", R"("range": [0, 1], "histogram_bins": )" + bins);
  refused("f16 cannot tell", R"("range": [0, 1], "histogram_bins": 5000, "src_type": "f16")");
  refused("no segments", R"("range": [0, 1], "segments": 2)");
  check_refused("only to histogram",
                [] { desc_of(R"({"alg": "sum", "shape": [2], "range": [0, 1]})"); });
}

}  // namespace
}  // namespace clfold::test::histograms_test
