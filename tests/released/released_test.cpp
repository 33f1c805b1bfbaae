// Files that earlier releases made. README.md lists them.
#include "process.hpp"

namespace clfold::test::released_test {
namespace {

TEST_SUITE_BEGIN("released");

const std::string folder = "tests/released/0.1.0/";

TEST_CASE("a problem file opens, with every key") {
  const std::vector<Problem> problems = read_problems(folder + "problems.json");
  REQUIRE(problems.size() == 8);
  const std::map<std::size_t, std::string> expected{
      {0, R"({"alg":"sum","src_type":"f16","shape":[null,4096],"axes":[1],"keepdims":true,)"
          R"("dst_type":"f32","order":"deterministic","partial":true,"set":{"vect_size":4}})"},
      {1, R"({"alg":"norm_lp_sum,variance","src_type":"f32","shape":[6,8],"strides":[1,6],)"
          R"("offset":3,"axes":[-1],"dst_strides":[[2],[1]],"dst_offset":[1,0],"p":3.0,"eps":0.5,)"
          R"("correction":1.0,"skip_nan":true})"},
      {2, R"({"alg":"dot","src_type":["f32","u8"],"shape":[[64,128],[128]],"axes":[1]})"},
      {4, R"({"alg":"mean","src_type":"f32","shape":[50,4],"segments":7,"segments_type":"s64",)"
          R"("indices":90,"indices_type":"u32"})"},
      {5, R"({"alg":"max","src_type":"f32","shape":[50],"bins":5,"keys_type":"u64"})"},
      {6, R"({"alg":"mean","src_type":"f32","shape":[2,20,3,3],"src_layout":"nChw16c",)"
          R"("dst_shape":[2,20,1,1],"dst_layout":"any","post_ops":[{"alg":"sum","alpha":0.5},)"
          R"({"alg":"linear","alpha":2.0,"beta":1.0},)"
          R"({"alg":"add","type":"f32","shape":[1,20,1,1]}]})"}};
  for (const auto& [number, json] : expected) {
    Problem problem = problems[number];
    problem.name.clear();
    CHECK(to_json(problem) == json);
  }
  CHECK(problems[0].name == "any size");
  CHECK(problems[3].desc.params.at("margin") == Scalar(0.5));
  CHECK(problems[7].program->header.operators.size() == 4);
  CHECK(problems[7].program->header.divergent);
  CHECK(problems[7].program->defines.at("SIZE") == "64");
}

TEST_CASE("a tuning file opens, and its pins apply to its class") {
  Tuning tuning = Tuning::from_file(folder + "tuning.json");
  REQUIRE(tuning.entries.size() == 1);
  TuningEntry& entry = tuning.entries[0];
  CHECK(entry.untuned_microseconds > entry.microseconds);
  CHECK(entry.candidates > 1);
  entry.device = Engine({.device = "cpu"}).device().name;
  const Engine engine({.device = "cpu", .target = entry.target, .tuning = tuning});
  const ReductionDesc& desc = entry.problem.desc;
  const KernelConfig key = engine.plan(desc).phases.at(0).config;
  CHECK(key == plan(desc, engine.target(), entry.problem.pins).phases.at(0).config);
  CHECK(key != plan(desc, engine.target()).phases.at(0).config);
}

TEST_CASE("a bundle opens, and when it misses the error gives a command that rebuilds it") {
  const Scratch scratch;
  const std::string old = scratch.write("my app.bundle", read_text(folder + "app.bundle"));
  const Bundle bundle(old);
  CHECK(bundle.release() == "0.1.0");
  CHECK(bundle.targets() == std::vector<std::string>{"generic-cpu"});
  CHECK(to_json(bundle.problems().at(0)) == to_json(read_problems(folder + "tuned.json")[0]));
  CHECK(bundle.tuning().to_json() == Tuning::from_file(folder + "tuning.json").to_json());
  CHECK(bundle.kernels().at(0).binaries.at(0).format == "spirv");

  const Words verify{"verify", folder + "tuned.json", "--target", "generic-cpu", "--device", "cpu"};
  CHECK(clfold(verify, {"CLFOLD_BUNDLE=" + old}).status == 0);
  const Outcome missed = clfold(verify, {"CLFOLD_BUNDLE=" + old, "CLFOLD_JIT=0"});
  const std::string message = missed.out + missed.err;
  INFO(message);
  CHECK(missed.status == 1);
  CHECK(message.find("clfold 0.1.0") != std::string::npos);
  CHECK(message.find("clfold precompile '" + old + "' -o new.bundle") != std::string::npos);
}

TEST_CASE("an old bundle is rebuilt with its problems and its tuning") {
  const Scratch scratch;
  const std::string rebuilt = scratch.path() / "new.bundle";
  const Words precompile{"precompile", folder + "app.bundle", "-o", rebuilt};
  REQUIRE(clfold(precompile + Words{"--target", "local:generic-cpu", "--device", "cpu"}).status ==
          0);
  CHECK(Bundle(rebuilt).tuning().entries.size() == 1);
  const Words verify{"verify", folder + "tuned.json", "--target", "generic-cpu", "--device", "cpu"};
  CHECK(clfold(verify, {"CLFOLD_BUNDLE=" + rebuilt, "CLFOLD_JIT=0"}).status == 0);
}

/// The results of a saved partial, which lacks the last five columns, once those are added.
std::vector<Bytes> completed(const Problem& problem, const std::vector<Bytes>& inputs) {
  const ReductionDesc& desc = problem.desc;
  Partial partial = native().partial(desc, {.vect_size = 1, .full_unroll_factor = 1});
  const std::string saved = read_text(folder + problem.name + ".partial");
  partial.merge({std::as_bytes(std::span(saved))});
  partial.add({{0, 15}, std::vector(inputs.size(), TensorDesc{desc.src.type, {3, 5}, {20, 1}, 15})},
              {inputs.begin(), inputs.end()});
  std::vector<Bytes> results(desc.output_count());
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i].resize(buffer_bytes(destination(desc, i)));
  partial.finish({results.begin(), results.end()});
  return results;
}

TEST_CASE("saved partials of every kind of state merge with new pieces") {
  const Values cycle{1, -2, 3, 1, -1, 2, -1};
  Values values(60);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = cycle[i % cycle.size()];
  for (const Problem& problem : read_problems(folder + "partials.json")) {
    INFO(problem.name);
    const ReductionDesc& desc = problem.desc;
    const std::vector inputs(desc.input_count(), encode(values, desc.src.type));
    const std::vector<Bytes> results = completed(problem, inputs);
    if (!desc.alg.built_in()) CHECK(decode(results[0], destination(desc)) == Values(3, 5.5));
    for (std::size_t i = 0; i < results.size() && desc.alg.built_in(); ++i)
      CHECK(checking::find_mismatch(desc, {inputs.begin(), inputs.end()}, {results[i]}, i) == "");
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::released_test
