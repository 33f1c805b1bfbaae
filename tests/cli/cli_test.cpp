// The tool, as a process.
#include <nlohmann/json.hpp>

#include "npy.hpp"
#include "process.hpp"

namespace clfold::test::cli_test {
namespace {

using nlohmann::json;

TEST_SUITE_BEGIN("cli");

TEST_CASE("devices lists each with its target") {
  const json list = json::parse(clfold({"devices", "--json"}).out);
  REQUIRE(list.size() == devices().size());
  CHECK(list[0]["target"] == devices()[0].target.name);
  CHECK(clfold({"devices"}).out.starts_with("0  " + devices()[0].name));
}

TEST_CASE("run prints a result, or writes it") {
  const Scratch scratch;
  const std::string input = scratch.path() / "it's $(a) file.npy";
  const std::string output = scratch.path() / "out.npy";
  formats::write_npy(input, Type::s32, {2, 3}, encode(ramp(6), Type::s32));
  const Outcome total = clfold({"run", input, "--alg", "sum"});
  CHECK(total.out == "15\n");
  CHECK(total.err == "");
  CHECK(clfold({"run", input, "--alg", "SUM", "--axes", "-1", "--keepdims"}).out ==
        "[[3],\n [12]]\n");
  CHECK(clfold({"run", input, "--alg", "sum", "--axes", "0", "-o", output}).out == "");
  const formats::NpyFile written = formats::read_npy(output);
  CHECK(decode({written.data.begin(), written.data.end()}, written.tensor) == Values{3, 5, 7});

  const std::string before = read_text(output);
  check_failure({"run", input, "--alg", "sum", "--axes", "0,0", "-o", output}, 2, "repeat axis 0");
  check_failure({"run", input, "--alg", "sum", "--device", "abacus", "-o", output}, 1,
                "no device matches");
  CHECK(read_text(output) == before);

  formats::write_npy(input, Type::s32, {0, 3}, {});
  CHECK(clfold({"run", input, "--alg", "sum", "--axes", "0"}).out == "[0, 0, 0]\n");
  CHECK(clfold({"run", input, "--alg", "sum", "--axes", "1"}).out == "[]\n");
}

TEST_CASE("run takes several files, several operators and one of the user's own") {
  const Scratch scratch;
  const std::string x = scratch.path() / "x.npy";
  const std::string y = scratch.path() / "y.npy";
  formats::write_npy(x, Type::f32, {2, 2}, encode({1, 3, 0, 8}, Type::f32));
  formats::write_npy(y, Type::u8, {2}, encode({1, 4}, Type::u8));
  const Words words{"run",    x,  y, "--alg", "dot,max", "--operator", "examples/bounding_box.cl",
                    "--axes", "1"};
  CHECK(clfold(words + Words{"--param", "margin=0.5"}).out ==
        "dot: [13, 32]\nmax: [3, 8]\nbounding_box: [12, 36]\n");
  const std::string out = scratch.path() / "out";
  CHECK(clfold(words + Words{"--param", "margin=0", "-o", out + "0," + out + "1," + out + "2"})
            .status == 0);
  const formats::NpyFile area = formats::read_npy(out + "2");
  CHECK(decode({area.data.begin(), area.data.end()}, area.tensor) == Values{6, 24});
  check_failure(words, 2, "needs a value for its parameter 'margin'");
  check_failure(words + Words{"-o", out}, 2, "must name 3 different files");
  check_failure({"run", x, "--alg", "dot"}, 2, "name a file for each");
}

TEST_CASE("bad input exits with 2") {
  check_failure({}, 2, "Usage");
  check_failure({"fold"}, 2, "fold");
  check_failure({"run", "missing.npy", "--alg", "sum"}, 2, "missing.npy: No such file");
  check_failure({"run", "a.npy", "--alg", "sum", "-o", ""}, 2, "needs a file name");
  check_failure({"plan"}, 2, "no problem given");
  check_failure({"plan", "--shape", "4"}, 2, "alg is missing");
  check_failure({"plan", "--alg", "sum", "--shape", "4", "--set", "vect_size"}, 2, "FIELD=VALUE");
  check_failure({"source", "bench/workloads.json"}, 2, "35 problems");
}

TEST_CASE("source is what the library generates, for a device that is not here") {
  const Outcome outcome =
      clfold({"source", "--alg", "sum", "--shape", "67108864", "--target", "nvidia:sm_90"});
  CHECK((outcome.out == read_text("tests/golden/sum_nvidia.cl")));
}

TEST_CASE("--set pins each field: the source or launch changes, and the result stays right") {
  const Words problem{"--alg",      "sum",
                      "--src-type", "s32",
                      "--shape",    "2x120000",
                      "--axes",     "1",
                      "--target",   "generic-gpu",
                      "--set",      "global_acc=atomic",
                      "--set",      "threads_per_eu=32"};
  const auto phase = [&](const Words& more) {
    const Words words = problem + more;
    json planned = json::parse(clfold(Words{"plan", "--json"} + words).out)[0]["phases"][0];
    const std::string source = clfold(Words{"source"} + words).out;
    planned["code"] = source.substr(source.find("\n\n"));
    return planned;
  };
  const json before = phase({});
  const json settings{{"schedule", "columns"},   {"index_bits", 64}, {"group_size", 64},
                      {"subgroup_size", 4},      {"vect_size", 2},   {"full_unroll_factor", 7},
                      {"tail_unroll_factor", 3}, {"local_acc", 8},   {"global_acc", "ordered"},
                      {"threads_per_eu", 1}};
  Words all_pins;
  for (const auto& item : settings.items()) {
    const std::string& field = item.key();
    INFO(field);
    const json& value = item.value();
    const Words pin{"--set",
                    field + "=" + (value.is_string() ? value.get<std::string>() : value.dump())};
    all_pins = all_pins + pin;
    const json after = phase(pin);
    CHECK(after["key"][field] == value);
    CHECK((after["code"] != before["code"] || after["launch"] != before["launch"]));
    check_failure(
        {"plan", "--alg", "sum", "--shape", "9", "--target", "generic-gpu", "--set", field + "=0"},
        2, field);
  }
  const Words along_rows{"--set", "schedule=rows"};  // the columns here have no vectors
  CHECK(clfold(Words{"verify"} + problem + all_pins + along_rows)
            .out.ends_with("1 passed, 0 failed\n"));
}

TEST_CASE("verify counts passes and failures") {
  const Scratch scratch;
  const std::string file = scratch.write("p.json", R"([
    {"name": "fits", "alg": "sum", "src_type": "s32", "shape": [4, 200], "axes": [1]},
    {"name": "vast", "alg": "sum", "src_type": "s32", "shape": [2], "strides": [1000000000000]}])");
  const Outcome outcome = clfold({"verify", file});
  CHECK(outcome.status == 1);
  CHECK(outcome.out.find("FAILED  vast: it needs a buffer of") != std::string::npos);
  CHECK(outcome.out.ends_with("1 passed, 1 failed\n"));
}

TEST_CASE("bench reports bytes, a time and a ceiling") {
  const Outcome outcome = clfold(
      {"bench", "--json", "--alg", "sum", "--src-type", "s32", "--shape", "4x200", "--axes", "1"});
  REQUIRE(outcome.status == 0);
  const json row = json::parse(outcome.out).at(0);
  CHECK(row["name"] == "sum of s32 [4, 200] over axes [1]");
  CHECK(row["bytes"] == 4 * 200 * 4 + 4 * 8);
  CHECK(row["microseconds"] > 0);
  CHECK(row["ceiling_microseconds"] > 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::cli_test
