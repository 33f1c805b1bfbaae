// The reader of benchdnn's batch files.
#include "benchdnn.hpp"

#include "process.hpp"

namespace clfold::test::benchdnn_test {
namespace {

TEST_SUITE_BEGIN("benchdnn");

std::vector<Problem> read_text(const std::string& text) {
  const Scratch scratch;
  return formats::read_benchdnn(scratch.write("batch", text));
}

TEST_CASE("lists make cross products, and options carry on through nested files") {
  const std::vector<Problem> all = formats::read_benchdnn("tests/formats/benchdnn/main");
  REQUIRE(all.size() == 8 + 2 + 1);
  CHECK(all[0].name == "--alg=mean --p=0 3x20x4:1x20x1");
  CHECK(all[0].desc.dst.layout == "any");
  const ReductionDesc& last_of_first = all[7].desc;
  CHECK(destination(last_of_first).layout == "acb");
  CHECK(last_of_first.src.layout == "aBx16b");
  REQUIRE(last_of_first.dst.post_ops.size() == 3);
  CHECK(last_of_first.dst.post_ops[1].alpha == 2);
  CHECK(last_of_first.dst.post_ops[2].tensor->shape == std::vector<std::int64_t>{1, 20, 1});
  CHECK(all[9].desc.src.layout == "abx");

  const ReductionDesc& norm = all[10].desc;
  CHECK(all[10].name.ends_with("4x6x2:4 short*3"));
  CHECK((norm.p == 1 && norm.eps == 0.5 && norm.dst.post_ops.empty()));
  CHECK(destination(norm).shape == std::vector<std::int64_t>{4, 1, 1});
  CHECK(destination(norm).type == Type::f32);
}

TEST_CASE("a constant that is left out is benchdnn's zero") {
  const std::vector<PostOp> chain =
      read_text("--attr-post-ops=linear+clip_v2:-1+relu:0:0:4 4:1")[0].desc.dst.post_ops;
  REQUIRE(chain.size() == 4);
  CHECK((chain[0].alpha == 0 && chain[1].beta == 0 && chain[3].alpha == 4));
}

TEST_CASE("benchdnn's other spellings mean the same") {
  const auto problems = [](const std::string& text) {
    std::string all;
    for (const Problem& problem : read_text(text)) all += to_json({.desc = problem.desc});
    return all;
  };
  const std::string plain = problems("--alg=max,norm_lp_sum --p=3 4:1");
  CHECK(problems("--alg=reduction_max,REDUCTION_NORM_LP_SUM --p=3.f 4:1") == plain);
  CHECK(problems("--alg=max, \\\n  norm_lp_sum --p=\\\n3 4:1") == plain);
  CHECK(problems("# a comment\r--alg=max,norm_lp_sum\r--p=3 4:1\r") == plain);
  CHECK(problems("--attr-post-ops=abs:1:2+relu:0.5:1 4:1") ==
        problems("--attr-post-ops=abs+relu:0.5 4:1"));
}

TEST_CASE("a flag for a norm finds the file's p") {
  const Scratch scratch;
  const Problem problem =
      formats::read_benchdnn(scratch.write("batch", "--p=3 4:1"), {{"alg", "norm_lp_sum"}})[0];
  CHECK((problem.desc.p == 3 && problem.name.ends_with("with alg norm_lp_sum")));
}

TEST_CASE("a file from Windows reads as a clean one") {
  CHECK(to_json(read_text("\xEF\xBB\xBF--alg=MAX\r\n\t4x5:4x1\r\n")[0]).find(R"("alg":"max")") !=
        std::string::npos);
}

TEST_CASE("what cannot be honoured is an error with file and line") {
  const auto refused = [](std::string_view message, const std::string& text) {
    check_refused(message, [&] { read_text(text); });
  };
  refused("batch:2: clfold cannot honour --attr-scales", "4:1\n--attr-scales=src:common:2\n");
  refused("batch:1: clfold cannot honour --attr-fpmath=bf16", "--attr-fpmath=bf16 4:1");
  refused("batch:1: src_type: type 'f4_e2m1' is unknown", "--sdt=f4_e2m1\n4:1");
  refused("batch:2: post_ops", "\n--attr-post-ops=gelu_erf\n4:1");
  refused("batch:1: '4x5' is neither", "4x5");
  refused("batch:3: nothing follows", "\r\n\r4:1 \\\n");
  refused("batch:1: --p=x is not a number", "--p=x 4:1");
  refused("batch:2: --dtag=Ab4a --attr-post-ops=add:f32:1:Ab3a 30x2:30x1: axis 0 has blocks",
          "--dtag=Ab4a --attr-post-ops=add:f32:1:Ab3a\n30x2:30x1");
  refused("does not fit", "4x5:2x5");
  refused("p is 0", "--alg=norm_lp_sum --p=0 4:1");
  refused("includes itself", "--batch=batch");
  refused("absent", "--batch=absent");
  refused("lists no problem", "# nothing\n--alg=sum");
  check_mutations(clfold::read_text("tests/formats/benchdnn/parts/more") +
                      "--alg=max --attr-post-ops=add:f32:1 2x2:1x2",
                  [](const std::string& text) { read_text(text); });
}

TEST_CASE("the tool verifies, times and precompiles a batch") {
  const Scratch scratch;
  const std::string batch = scratch.write(
      "batch", "--alg=mean --stag=aBx8b --attr-post-ops=sum 2x9x3:2x9x1 2x16x3:2x16x1");
  const std::string bundle = scratch.path() / "batch.bundle";
  REQUIRE(clfold({"precompile", "--benchdnn", batch, "-o", bundle}).status == 0);
  const Words environment{"CLFOLD_BUNDLE=" + bundle, "CLFOLD_JIT=0"};
  CHECK(clfold({"verify", "--benchdnn", batch}, environment).out.ends_with("2 passed, 0 failed\n"));
  CHECK(clfold({"bench", "--quick", "--benchdnn", batch}, environment).status == 0);
  check_failure({"verify", "--benchdnn", scratch.write("bad", "--mb=4 4:1")}, 2,
                "bad:1: clfold cannot honour --mb");
}

}  // namespace
}  // namespace clfold::test::benchdnn_test
