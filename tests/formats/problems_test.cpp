#include <cmath>

#include "fixture.hpp"

namespace clfold::test::problems_test {
namespace {

TEST_SUITE_BEGIN("problems");

std::vector<Problem> read(std::string_view text, const ProblemKeys& flags = {}) {
  const Scratch scratch;
  return read_problems(scratch.write("p.json", text), flags);
}

TEST_CASE("version 1 has these keys, and a problem is written as it is read") {
  const std::string keys =
      R"("name":"every key","alg":"norm_lp_max","src_type":"f16","shape":[null,3],)"
      R"("strides":[1,-2],"offset":4,"axes":[1],"keepdims":true,"dst_type":"f32",)"
      R"("dst_strides":[2,1],"dst_offset":1,"p":1.5,"eps":0.25,"correction":1.0,"skip_nan":true,)"
      R"("order":"deterministic","set":{"vect_size":2,"global_acc":"ordered"}})";
  const Problem problem = read(R"({"version": 1, )" + keys).at(0);
  const ReductionDesc& desc = problem.desc;
  CHECK(to_json(problem) == '{' + keys);
  CHECK(desc.src.shape == std::vector<std::int64_t>{any_extent, 3});
  CHECK(desc.dst.strides == std::vector<std::int64_t>{2, 1});
  CHECK(std::tuple(desc.keepdims, desc.dst.offset, desc.p, desc.eps, desc.correction, desc.skip_nan,
                   desc.order) == std::tuple(true, 1, 1.5, 0.25, 1.0, true, Order::deterministic));
  CHECK(problem.pins.vect_size == 2);
  CHECK(to_json({}) == R"({"alg":"sum","src_type":"f32","shape":[]})");
  CHECK(read_problems("bench/workloads.json").size() == 35);
}

TEST_CASE("a key has one value for all inputs or outputs, or one for each") {
  const std::string text =
      R"({"alg":"dot,max","src_type":["f32","u8"],"shape":[[2,3],[3]],"strides":[[1,2],[]],)"
      R"("offset":[0,1],"axes":[1],"dst_type":[null,"f64"],"dst_offset":4})";
  const ReductionDesc desc = read(text).at(0).desc;
  CHECK(to_json({.desc = desc}) == text);
  CHECK(std::tuple(desc.input(1).type, desc.input(1).offset, desc.output(1).dst.offset) ==
        std::tuple(Type::u8, 1, 4));
  CHECK(read("{}", {{"alg", "Dot"}, {"shape", "2x3"}, {"shape", "3"}, {"src_type", "f32, u8"}})
            .at(0)
            .name == "dot of f32 [2, 3] and u8 [3]");
  CHECK(read(R"({"alg": ["dot", "std"], "shape": 4})").at(0).name ==
        "dot, stddev of f32 [4] and f32 [4]");
}

TEST_CASE("an operator's path counts from the problem file, and its text is written in its place") {
  CHECK(read_problems("bench/operators.json").at(1).desc.alg.name() == "plain_sum");
  const Problem problem = read(R"({"shape": 4, "params": {"margin": "-inf"}})",
                               {{"operator", "examples/bounding_box.cl"}})
                              .at(0);
  const Problem again = read(to_json(problem)).at(0);
  CHECK(again.desc.alg == problem.desc.alg);
  CHECK(again.desc.params == Params{{"margin", -HUGE_VAL}});
}

TEST_CASE("null in a shape stands for any size, which cannot be planned") {
  const Problem problem = read(R"({"alg": "max", "shape": "NULL x 4"})").at(0);
  CHECK(problem.name == "max of f32 [null, 4]");
  check_refused("only for precompiling", [&] { plan(problem.desc, {}); });
}

TEST_CASE("a file as people save or type it gives the same problem") {
  for (const char* text : {
           R"([{"alg": "mul", "src_type": "f32", "shape": [64, 128], "axes": [1]}])",
           "\xef\xbb\xbf{\"alg\": \"mul\", // why\r\n\"shape\": [64, 128], \"axes\": 1}\r\n",
           R"({"alg": " PROD ", "src_type": "Float32", "shape": "64 X 128", "axes": "1"})",
           R"-({"alg": "mul", "shape": "[64, 128]", "axes": "(1,)"})-",
           R"({"alg": "mul", "shape": [64.0, "128"], "axes": [1], "dst_type": null})",
       }) {
    CHECK(read(text).at(0).name == "mul of f32 [64, 128] over axes [1]");
  }
}

TEST_CASE("no axes means all, and an empty list none") {
  CHECK(destination(read(R"({"alg": "sum", "shape": [4]})").at(0).desc).shape.empty());
  CHECK(destination(read(R"({"alg": "sum", "shape": [4], "axes": []})").at(0).desc).shape.size() ==
        1);
}

TEST_CASE("flags override a file") {
  CHECK(read(R"({"alg": "sum", "shape": [4]})", {{"alg", "max"}}).at(0).name == "max of f32 [4]");
}

TEST_CASE("a mistake is named, with its place") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"alg": "sum", "shape": [4], "axis": 0})", R"(did you mean "axes"?)"},
      {R"({"alg": "sum", "shape": [4], "Src-Type": "f16"})", R"(did you mean "src_type"?)"},
      {R"([{"alg": "sum", "shape": [4]}, {"alg": "sum"}])", "p.json: problem 2: shape is missing"},
      {R"({"alg": "total", "shape": [4]})", "'total' is unknown"},
      {R"({"alg": "sum", "shape": [4.5]})", "shape: 4.5 is not a whole number"},
      {R"({"alg": "sum", "shape": "4x"})", "not a whole number"},
      {R"({"alg": "sum", "shape": [99999999999999999999]})", "shape: "},
      {R"({"alg": "sum", "shape": [4], "axes": [4294967296]})", "out of range"},
      {R"({"alg": "sum", "shape": [4], "keepdims": "maybe"})", "neither true nor false"},
      {R"({"alg": "sum", "shape": [4], "alg": "max"})", "appears twice"},
      {R"({"version": 2, "later": 1})", "it reads 1"},
      {"{\"alg\": \"sum\",\n\"shape\": [4],}", "line 2"},
      {"\xff\xfe{", "UTF-8"},
      {"", "not JSON"},
      {R"({"alg": "sum", "shape": "1,000,000"})", "starts with a zero"},
      {R"({"alg": "sum", "shape": [4], "axes": "None"})", "could mean either"},
      {R"({"alg": "sum", "shape": [4], "axes": ""})", "is empty"},
      {R"({"alg": "sum", "shape": [4], "dst_type": "i8"})", "'i8' is unknown"},
      {R"({"alg": "sum", "shape": [-1, 4]})", "write null for any size"},
      {R"({"alg": "sum", "shape": [4], "set": "vect_size=4"})", "is not an object"},
      {R"({"alg": "sum", "shape": [4], "set": {"speed": 4}})", "no field of the key"},
      {R"({"alg": "min,max", "shape": [4], "dst_type": "f32,f32,f32"})", "3 values for 2 outputs"},
      {R"({"operator": "gone.cl", "shape": [4]})", "gone.cl: No such file"},
      {R"({"alg": "sum", "shape": [4], "params": {"k": 1}})", "sum has none"},
      {"[]", "no problem"},
      {"[3]", "not an object"},
      {std::string(33, '['), "32 levels"},
      {std::string((16 << 20) + 1, ' '), "16 MiB"},
  };
  for (const auto& each : cases) check_refused(each.second, [&] { read(each.first); });
}

TEST_CASE("a mutated file is planned or refused") {
  check_mutations(
      R"([{"alg": "argmax", "shape": [20, 3, 40], "strides": [-120, 40, 1], "offset": 2280, "axes": "0,2", "dst_strides": [2]}])",
      [](const std::string& text) { plan(read(text).at(0).desc, parse_target("nvidia:sm_90")); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::problems_test
