// What `verify` finds in users' operators that compile, and what the checker finds in their
// signatures.
#include "laws.hpp"

#include <numbers>

#include "process.hpp"

namespace clfold::test::laws_test {
namespace {

TEST_SUITE_BEGIN("laws");

const std::string geometric = R"(
typedef acc_t mine_state;
mine_state mine_identity(void) { return 0; }
mine_state mine_map(value_t x, long index) { return log((acc_t)x); }
mine_state mine_combine(mine_state a, mine_state b) { return a + b; }
result_t mine_finish(mine_state s, long count) { return exp(s / count); }
)";

std::string changed(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string broken_law(const Operator& op, Type type = Type::f32) {
  const ReductionDesc desc = with_inputs({.alg = op, .src = {type, {999}}});
  const Reduction reduction = native().create(desc, {.vect_size = 1, .full_unroll_factor = 1});
  return checking::find_broken_law(native(), reduction, checking::random_inputs(desc, 1));
}

void check_breaks(const std::string& text, std::string_view law) {
  const std::string message = broken_law({"mine", text});
  INFO(message);
  CHECK(message.starts_with(fmt::format("mine breaks the law of {}: ", law)));
  CHECK(message.find("for a = map(") != std::string::npos);
}

TEST_CASE("each broken law is named, although finish would hide it") {
  CHECK(broken_law({"mine", "#define mine_MERGE sum\n" + geometric}) == "");
  check_breaks(changed(geometric, "return 0", "return 1"), "identity");
  check_breaks(changed(geometric, "return 0", "return NAN"), "identity");
  check_breaks(changed(geometric, "a + b", "a == 0 && b == 0 ? NAN : a + b"), "identity");
  check_breaks(changed(geometric, "a + b", "(a + b) / 2"), "identity");
  check_breaks(changed(geometric, "a + b", "a == 0 ? b : a"), "commutativity");
  check_breaks(changed(geometric, "a + b", "a * b == 0 ? a + b : (a + b) / 2"), "associativity");
  check_breaks("#define mine_MERGE max\n" + geometric, "MERGE max");
  check_breaks(geometric + R"(
    mine_state mine_absorb(mine_state s, const value_t x[TILE], const long index[TILE]) {
      return s + log(x[0]);
    })",
               "absorb");
}

TEST_CASE("a state of several fields breaks a law only if that can show") {
  const std::string range = read_text("examples/range.cl");
  CHECK(broken_law({"range", range}) == "");
  CHECK(broken_law({"range", changed(range, "acc_highest()", "0")})
            .starts_with("range breaks the law of identity: combine(identity(), a) is {0, "));
}

TEST_CASE("the built-in operators keep the laws, whatever their pivots and scales") {
  for (const Alg alg :
       full() ? folding_algs() : std::vector{Alg::variance, Alg::argmax, Alg::logsumexp}) {
    const Operator own(to_string(alg), Operator(alg).source());
    CHECK(broken_law(own) == "");
  }
}

TEST_CASE("verify tests the laws on the user's own files") {
  const Scratch scratch;
  const std::string data = scratch.path() / "data.npy";
  formats::write_npy(data, Type::f32, {3}, encode({1000, 2000, 4000}, Type::f32));
  const std::string good = scratch.write("mine.cl", geometric);
  CHECK(clfold({"verify", data, "--operator", good}).out.ends_with("1 passed, 0 failed\n"));
  // Random input has no value this large.
  const std::string bad =
      scratch.write("mine.cl", changed(geometric, "a + b", "a > 6.5f ? a : a + b"));
  const Outcome outcome = clfold({"verify", data, "--operator", bad});
  CHECK(outcome.status == 1);
  CHECK(outcome.out.find("000), b = map(") != std::string::npos);
}

TEST_CASE("a maximum that keeps NaN on one side only is found, if the input has a NaN") {
  const std::string text =
      changed(changed(geometric, "a + b", "a > b ? a : b"), "log((acc_t)x)", "fabs(x)");
  const Reduction reduction =
      native().create({.alg = Operator("mine", text), .src = {Type::f32, {3}}});
  const auto law = [&](const Values& values) {
    return checking::find_broken_law(native(), reduction, {encode(values, Type::f32)});
  };
  CHECK(law({1, 2, 3}) == "");
  CHECK(law({1, 2, NAN}).starts_with("mine breaks the law of commutativity"));
}

bool lacks_checker() { return !std::filesystem::exists(WORKERS_PATH "/clfold-checker"); }

TEST_CASE("a signature that loses values is refused, by file and line" *
          doctest::skip(lacks_checker())) {
  const auto create = [](Type type, std::string_view from, std::string_view to) {
    const Operator op("mine", "typedef int mine_int;" + changed(geometric, from, to), "my/mine.cl");
    return [=] {
      static_cast<void>(native().create({.alg = op, .src = {type, {9}}, .dst = {Type::f32}}));
    };
  };
  const std::string_view map = "value_t x, long index";
  check_refused(
      "my/mine.cl:4:25: error: this parameter gets elements of type float, which int cannot",
      create(Type::f32, map, "int x, long index"));
  check_refused("which int cannot hold", create(Type::s64, map, "mine_int x, long index"));
  for (const Type type : {Type::f32, Type::s32})
    check_refused("the index comes after", create(type, map, "long index, value_t x"));
  check_refused("gets the index; declare it as long", create(Type::s32, map, "long i, value_t x"));
  check_refused("gets the count", create(Type::f32, "long count", "short count"));
  check_refused("int cannot hold a state", create(Type::f32, "mine_state a", "int a"));
  check_refused("gets an array of float", create(Type::f32, "result_t mine_finish",
                                                 "mine_state mine_absorb(mine_state s, const int "
                                                 "x[TILE], const long index[TILE]) { return s; }"
                                                 "result_t mine_finish"));
  CHECK_NOTHROW(create(Type::s32, map, "uint x, long index")());
  CHECK_NOTHROW(create(Type::s32, map, "int x, int index")());
}

TEST_CASE("acc_abs takes the sign from its argument, whatever the source's type") {
  const Operator distance("mine", changed(changed(geometric, "log((acc_t)x)", "acc_abs(x - 128)"),
                                          "exp(s / count)", "s"));
  check_values({native()}, {.alg = distance, .src = {Type::u8, {2}}}, encode({100, 130}, Type::u8),
               {30});
}

TEST_CASE("a fractional operator's result is f64 for integers" * doctest::skip(lesser_device())) {
  const Operator mine("mine", "#define mine_FRACTIONAL\n" + geometric);
  CHECK(destination({.alg = mine, .src = {Type::f16}}).type == Type::f16);
  check_values({native()}, {.alg = mine, .src = {Type::s32, {2}}}, encode({1, 2}, Type::s32),
               {std::numbers::sqrt2_v<Real>}, 1e-14L);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::laws_test
