// Users' operators as people save them, and with the mistakes that they make.
#include <regex>

#include "environment.hpp"
#include "process.hpp"

namespace clfold::test::mistakes_test {
namespace {

namespace fs = std::filesystem;

TEST_SUITE_BEGIN("mistakes");

std::string good() { return read_text("examples/range.cl"); }

std::string changed(std::string_view from, std::string_view to) {
  std::string text = good();
  return text.replace(text.find(from), from.size(), to);
}

void plan_for(const std::string& text) {
  const Target target;
  generate(plan({.alg = Operator("range", text, "my/range.cl"), .src = {Type::f32, {9}}}, target),
           target);
}

TEST_CASE("a byte order mark and any line ending give the same operator") {
  const Operator clean("range", good());
  for (const char* ending : {"\r\n", "\r"}) {
    CHECK(Operator("range",
                   "\xef\xbb\xbf" + std::regex_replace(good(), std::regex("\n"), ending)) == clean);
  }
  CHECK(Operator("range", good().substr(0, good().size() - 1)) == clean);
}

TEST_CASE("what is plainly no operator is refused with no compiler, by file and line") {
  const std::string params = "typedef struct { float k; } range_params;";
  const std::vector<std::pair<std::string, std::string>> cases{
      {changed("range_combine", "range_merge"),
       "my/range.cl: range_combine is missing; define range_state range_combine(range_state a, "
       "range_state b)"},
      {changed("range_finish", "/* range_finish */ f"),
       "define result_t range_finish(range_state s, long count)"},
      {changed(", long index", ""),
       "my/range.cl:8: range_map has 1 parameters; it must be range_state range_map(value_t x, "
       "long index)"},
      {params + good(), "range_map(value_t x, long index, range_params params)"},
      {changed("return s.high", "s.high"), "my/range.cl:14: range_finish returns nothing"},
      {"#ifndef TILE\n#define TILE 2\n#endif\n" + good(), "my/range.cl:2: clfold defines TILE"},
      {"#ifdef A\ntypedef float real;\n#endif\ntypedef struct { real k; } range_params;" + good(),
       "range_params must be"},
      {"", "range_state is missing"},
      {changed("high)};\n}", "high)};"), "my/range.cl:10: this { is never closed"},
      {changed("typedef", "/* typedef"), "my/range.cl:3: this comment has no end"},
      {"#include \"x.h\"\n" + good(), "my/range.cl:1: an operator is one file"},
      {"#define range_MERGE both\n" + good(),
       "my/range.cl:1: range_MERGE: the merge 'both' is unknown"},
      {"#define range_MERGE min\n" + changed("acc_t low,", "long low; float"),
       "every field of range_state to have one type"},
      {changed("low, high", "low, high, more[31]"),
       "range_state has 132 bytes or more; the limit is 128"},
      {"typedef struct { float k[2]; } range_params;" + good(),
       "my/range.cl:1: range_params must be"},
      {changed("value_t x", "value0_t x, value1_t y"),
       "for that it would define range_state range_map(value_t x, long index)"},
      {std::string("\xff\xfe/\0/\0", 6), "not UTF-16"},
      {good() + std::string(1 << 20, ' '), "the limit is 1 MiB"},
  };
  for (const auto& each : cases) check_refused(each.second, [&] { plan_for(each.first); });
  for (const char* name : {"", "my-op", "2x", "a\"b", "a b"}) {
    check_refused("cannot be named", [&] { Operator(name, good()); });
  }
}

TEST_CASE("code that the preprocessor may drop decides nothing") {
  const auto phase = [](const std::string& text) {
    return plan({.alg = Operator("range", text), .src = {Type::f32, {9}}}, {}).phases[0];
  };
  const std::string merge = "#define range_MERGE min\n";
  const auto merges = [&](const std::string& text) {
    return phase(text).config.secondary_alg == SecondaryAlg::min;
  };
  CHECK_FALSE(merges("#if 0\n" + merge + "#endif\n" + good()));
  CHECK_FALSE(merges("#ifdef A\n" + merge + "#endif\n" + good()));
  CHECK(merges("#if 0\n#else\n" + merge + "#endif\n" + good()));
  CHECK(merges("#ifndef RANGE_CL\n#define RANGE_CL\n" + merge + good() + "#endif"));

  const auto has_index = [&](const std::string& text) {
    return phase(text).nest.reduced[0].index_stride == 1;
  };
  const std::string uses =
      changed("long index) { return (range_state){x,",
              "long index __attribute__((unused))) { return (range_state){index,");
  const std::string old_map =
      "range_state range_map(value_t x, long index) { return range_identity(); }\n#endif";
  CHECK_FALSE(has_index(good()));
  CHECK(has_index(uses));
  CHECK(has_index(uses + "#if 0\n" + old_map));
  CHECK(has_index(uses + "#ifdef OLD\n" + old_map));
}

TEST_CASE("a mutated operator is generated or refused") {
  const std::string text =
      "#define N 2\n#define range_MERGE min\n" + changed("low, high", "low, high, more[N][3]");
  std::mt19937 random(9);
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    std::string bad = text;
    const std::string_view insertions = "(){}[]#\"'\\/*,;=\n0";
    bad.replace(random() % bad.size(), random() % 3, 1, insertions[random() % insertions.size()]);
    if (i % 4 == 0) bad.resize(random() % bad.size());
    try {
      plan_for(bad);
    } catch (const Error& error) {
      CHECK(error.code() == ErrorCode::invalid_argument);
      ++refused;
    }
  }
  CHECK(refused > 75);
  CHECK(refused < 300);
}

TEST_CASE("a compiler's error names the user's own file and line") {
  const Scratch scratch;
  fs::create_directory(scratch.path() / "it's \"here\"");
  const std::string path =
      scratch.write("it's \"here\"/range.cl", changed("s.high - s.low", "s.high - lowest"));
  const Words problem{"--operator", path, "--alg", "sum,range", "--shape", "9"};
  const std::string caret =
      path + ":14:68: error: use of undeclared identifier 'lowest'\n" +
      "result_t range_finish(range_state s, long count) { return s.high - lowest; }\n" +
      std::string(67, ' ') + "^\n";
  const Outcome outcome = clfold(Words{"verify"} + problem);
  INFO(outcome.out);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.find(caret) != std::string::npos);
  check_failure(Words{"precompile", "-o", scratch.path() / "b"} + problem, 2, caret);

  if (std::string_view(SONAME).empty()) return;  // the library is static
  // A copy of the library has no checker beside it, as where clfold was built without libclang.
  fs::copy_file(WORKERS_PATH "/../" SONAME, scratch.path() / SONAME);
  const Outcome by_driver =
      clfold(Words{"verify"} + problem,
             {"LD_LIBRARY_PATH=" + scratch.path().string() + ":" + environment("LD_LIBRARY_PATH")});
  INFO(by_driver.out);
  CHECK(by_driver.status == 2);
  CHECK(by_driver.out.find(path + ":14:") != std::string::npos);
  CHECK(by_driver.out.find("did not compile a kernel") != std::string::npos);
}

TEST_CASE("a wrong type in a signature is answered with the right ones") {
  const Operator op("range",
                    changed("range_finish(range_state s, long count) { return s.high - s.low; }",
                            "range_finish(float s, long count) { return s; }"));
  check_refused("result_t range_finish(range_state s, long count)", [&] {
    static_cast<void>(native().create({.alg = op, .src = {Type::f32, {9}}}));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::mistakes_test
