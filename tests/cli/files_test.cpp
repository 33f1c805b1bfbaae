// The tool does no harm to the user's files, and takes words as people type them.
#include "process.hpp"

namespace clfold::test::files_test {
namespace {

namespace fs = std::filesystem;

TEST_SUITE_BEGIN("files");

struct Folder {
  Folder() { formats::write_npy(data, Type::s32, {2, 3, 2}, encode(ramp(12, -6), Type::s32)); }

  [[nodiscard]] std::string at(const std::string& name) const { return scratch.path() / name; }
  [[nodiscard]] std::ptrdiff_t files() const {
    return std::distance(fs::directory_iterator(scratch.path()), {});
  }

  Scratch scratch;
  std::string data = at("v.npy");
  std::string kept = scratch.write("keep.npy", "precious");
  Words run{"run", data, "--alg", "min,max"};
};

TEST_CASE_FIXTURE(Folder, "one output that cannot be written spares the others") {
  check_failure(run + Words{"-o", kept + "," + at("nodir/b.npy")}, 2,
                "nodir/b.npy cannot be written");
  check_error(ErrorCode::file_system, "nodir", [&] {
    NewFiles both;
    both.add(kept, {});
    both.add(at("nodir/b.npy"), {});
    both.commit();
  });
  check_error(ErrorCode::file_system, "nodir", [&] { Tuning().save(at("nodir/t.json")); });
  CHECK(read_text(kept) == "precious");
  CHECK(files() == 2);
}

TEST_CASE_FIXTURE(Folder, "two outputs may not be one file, by any kind of link") {
  fs::create_symlink("keep.npy", at("soft.npy"));
  fs::create_hard_link(kept, at("hard.npy"));
  fs::create_symlink("new.npy", at("dangling.npy"));
  for (const auto& [a, b] :
       {std::pair("keep.npy", "soft.npy"), std::pair("keep.npy", "hard.npy"),
        std::pair("new.npy", "dangling.npy"), std::pair("new.npy", "./new.npy")})
    check_failure(run + Words{"-o", at(a) + "," + at(b)}, 2, "are one file");
}

TEST_CASE_FIXTURE(Folder, "an output may not replace what the command reads") {
  const std::string op = scratch.write("range.cl", read_text("examples/range.cl"));
  const std::string tuning = scratch.write("t.json", Tuning().to_json());
  const std::string problems = scratch.write("p.json", R"({"operator": "range.cl", "shape": [9]})");
  for (const std::string& output : {op, tuning, problems})
    check_failure({"precompile", problems, "--tuning", tuning, "-o", output}, 2, "would replace");
  check_failure({"precompile", problems, "-o", tuning}, 2, "would replace",
                {"CLFOLD_TUNING=" + tuning});
  check_failure({"precompile", "--program", op, "-o", op}, 2, "would replace");
  check_failure({"header", "--operator", op, "-o", op}, 2, "would replace");
  check_failure({"run", data, "--operator", op, "-o", op}, 2, "would replace");
  check_failure({"tune", problems, "-o", op}, 2, "would replace");
}

TEST_CASE_FIXTURE(
    Folder, "a replaced output keeps its mode, and a space after a comma is no part of a name") {
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(kept, mode);
  REQUIRE(clfold(run + Words{"-o", kept + ", " + at("b.npy")}).status == 0);
  CHECK(fs::status(kept).permissions() == mode);
  CHECK(formats::read_npy(kept).tensor.type == Type::s32);
  CHECK(fs::exists(at("b.npy")));
}

TEST_CASE_FIXTURE(Folder, "an interrupt leaves no file, folder or process behind") {
  const Words here{"TMPDIR=" + scratch.path().string()};
  // The signal comes as the output is being written, and as a worker starts to compile.
  for (const Words& words : {run + Words{"-o", kept + "," + at("b.npy")},
                             Words{"precompile", "--alg", "sum", "--shape", "9", "-o", kept}}) {
    const Outcome outcome = clfold(words, here + trouble("interrupted " + words[0]));
    CHECK(outcome.status == -1);
    CHECK(read_text(kept) == "precious");
    CHECK(files() == 2);
  }
  for (const fs::directory_entry& process : fs::directory_iterator("/proc"))
    CHECK(read_text(process.path() / "cmdline").find(scratch.path().string()) == std::string::npos);
}

TEST_CASE_FIXTURE(Folder, "an interrupted search saves what it has found") {
  const Outcome outcome =
      clfold({"tune", "--alg", "sum", "--shape", "99", "--seconds", "999", "-o", at("t.json")},
             trouble("interrupted tune"));
  CHECK(outcome.status == -1);
  CHECK(Tuning::from_file(at("t.json")).entries.size() == 1);
}

TEST_CASE_FIXTURE(Folder, "what is plainly meant is accepted") {
  const Outcome spaced =
      clfold({"run", "--alg", "min,", "AMAX", "--axes=0", "2", data, "--dst-type", "i32"});
  CHECK(spaced.out == "min: [-6, -4, -2]\nmax: [1, 3, 5]\n");
  CHECK(spaced.err == "");
  CHECK(clfold(run + Words{"--chunk-size", "1.5M"}).out == "min: -6\nmax: 5\n");
  check_failure(run + Words{"--chunk-size", "1.5X"}, 2, "is no size");
  CHECK(parse_type("FP16") == Type::f16);
  CHECK(parse_type("fp32") == Type::f32);
  for (const auto& [descr, type] : {std::pair("'<f' ", Type::f32), std::pair("'<I' ", Type::u32)}) {
    std::string text = read_text(data);
    CHECK(formats::read_npy(scratch.write("f.npy", text.replace(text.find("'<i4'"), 5, descr)))
              .tensor.type == type);
  }
}

TEST_CASE_FIXTURE(Folder, "a setting that no operator takes gets a warning") {
  const Words plan{"plan", "--shape",      "9", "--target", "generic-cpu", "--p",
                   "95",   "--correction", "1"};
  const std::string both = clfold(plan + Words{"--alg", "mean"}).err;
  CHECK(both.find("warning: --p is ignored") != std::string::npos);
  CHECK(both.find("warning: --correction is ignored") != std::string::npos);
  CHECK(clfold(plan + Words{"--alg", "stddev,norm_lp_sum"}).err == "");
}

TEST_CASE("post_ops gives every output one chain, and dst_post_ops gives each its own") {
  const auto lengths = [](const ProblemKeys& flags) {
    const ReductionDesc desc = parse_problems(R"({"alg": "min,max", "shape": [9]})", flags)[0].desc;
    return std::pair<int, int>(desc.dst.post_ops.size(), desc.output(1).dst.post_ops.size());
  };
  CHECK(lengths({{"post_ops", "relu"}, {"post_ops", "abs"}}) == std::pair(2, 2));
  CHECK(lengths({{"dst_post_ops", "relu+abs"}, {"dst_post_ops", "none"}}) == std::pair(2, 0));
  CHECK(lengths({{"dst_post_ops", "none, linear:2:1"}}) == std::pair(0, 1));
  CHECK(lengths({{"dst_post_ops", "relu"}}) == std::pair(1, 1));
  check_refused("3 chains for 2 outputs", [&] { lengths({{"dst_post_ops", "relu,abs,exp"}}); });
}

TEST_CASE_FIXTURE(Folder, "a terminal gets a large result abridged, and a pipe gets all of it") {
  formats::write_npy(data, Type::s32, {2000, 2}, encode(ramp(4000), Type::s32));
  const Words words = run + Words{"--axes", "1"};
  CHECK(clfold(words).out.size() > 20000);
  CHECK(clfold(words, trouble("terminal"))
            .out.starts_with("min: [0, 2, 4, ..., 3994, 3996, 3998]\n(shape [2000];"));
}

TEST_CASE_FIXTURE(Folder, "a bad key is reported before any compiling, and streaming logs") {
  formats::write_npy(kept, Type::s32, {2}, encode({0, 7}, Type::s32));
  const Words keys{"--keys", kept, "--bins", "3"};
  check_failure(run + keys, 2, "keys[1] is 7; use 0 to 2", trouble("broken"));
  for (const char* command : {"verify", "bench", "tune"}) {
    const Words words = Words{command, "--alg", "sum", "--shape", "2"} + keys;
    const Outcome outcome = clfold(
        words, {"CLFOLD_LOG=info", "CLFOLD_CACHE_MAX_SIZE=1M", "CLFOLD_CACHE_DIR=" + at("cache")});
    CHECK((outcome.out + outcome.err).find("keys[1] is 7") != std::string::npos);
    CHECK(outcome.err.find("compiled") == std::string::npos);
  }
  const std::string log =
      clfold({"run", data, "--alg", "max", "--chunk-size", "24"}, {"CLFOLD_LOG=info"}).err;
  CHECK(log.find("streaming 48 bytes in 2 chunks") != std::string::npos);
  CHECK(log.find(": compiled, ") != std::string::npos);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::files_test
