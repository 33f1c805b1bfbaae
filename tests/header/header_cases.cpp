#include "header_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clfold::test {
namespace {

struct Number {
  Type type;
  const char* spelling;
  Real lowest;
  Real highest;
  Real unit;  ///< sums of small multiples of this, plus small integers, are exact and fill the type
};

template <class T>
Number number(Type type, const char* spelling, Real unit) {
  using Limits = std::numeric_limits<T>;
  return {type, spelling, Limits::has_infinity ? -inf : static_cast<Real>(Limits::lowest()),
          Limits::has_infinity ? inf : static_cast<Real>(Limits::max()), unit};
}

Real small(std::mt19937& random, bool with_sign) {
  return static_cast<Real>(random() % 100) - (with_sign ? 50 : 0);
}

/// NaN wins, and -0 is below +0.
Real extreme(Real a, Real b, bool larger) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  return (a == b ? std::signbit(a) : a < b) == larger ? b : a;
}

std::string plain_macros(std::string_view type, std::string_view stored, std::string_view moves,
                         std::string_view name) {
  return fmt::format(
      "#define IN {1}\n#define OUT {1}\n#define TYPE {0}\n#define TOTAL {1}\n#define MOVES {2}\n"
      "#define ENTER(x, i) (x)\n#define LEAVE(s) (s)\n#define STATE_OF(t) (t)\n#define PARAMS\n"
      "#define ATOMIC clfold_atomic_{3}\n",
      type, stored, moves, name);
}

HeaderCase standard_case(const Number& n, const std::string& op) {
  const std::string name = fmt::format("{}_{}", op, to_string(n.type));
  const auto fold = [=](const Values& x, const Items& items) {
    Real total = op == "min" ? n.highest : n.lowest;
    if (op == "sum") total = 0;
    for (const std::size_t i : items)
      total = op == "sum" ? total + x[i] : extreme(total, x[i], op == "max");
    return total;
  };
  const auto draw = [=](std::mt19937& random) {
    const Real usual = small(random, n.lowest < 0) * n.unit + small(random, false);
    if (op == "sum" || random() % 8 != 0) return usual;
    const Values odd = n.highest == inf ? Values{-0.0L, 0, -0.0L, 0, inf, -inf, NAN}
                                        : Values{0, n.lowest, n.highest, n.highest - 1};
    return odd[random() % odd.size()];
  };
  return {name, n.type, n.type, plain_macros(n.spelling, n.spelling, to_string(n.type), name),
          true, fold,   draw};
}

HeaderCase logical_case(bool all) {
  const std::string name = all ? "and" : "or";
  const auto fold = [=](const Values& x, const Items& items) {
    const auto decides = [&](std::size_t i) { return (x[i] != 0) != all; };
    return static_cast<Real>(std::ranges::any_of(items, decides) != all);
  };
  const auto draw = [=](std::mt19937& random) {
    return (random() % 16 != 0) == all ? 1 + small(random, false) : 0;
  };
  return {name, Type::u32, Type::u32, plain_macros("bool", "uint", "u32", name), true, fold, draw};
}

HeaderCase extra_case(const HeaderOperator& op, std::string_view in, std::string_view params,
                      bool has_atomic, Real (*fold)(const Values&, const Items&)) {
  const std::string name = fmt::format("{}_{}", op.alg.name(), to_string(op.src_type));
  const std::string macros = fmt::format(
      "#define IN {1}\n#define OUT long\n#define TYPE clfold_state_{0}\n"
      "#define TOTAL clfold_total_{0}\n#define MOVES {0}\n#define PARAMS {2}\n"
      "#define ENTER(x, i) clfold_map_{0}(x, i PARAMS)\n"
      "#define LEAVE(s) clfold_finish_{0}(s, 0 PARAMS)\n#define STATE_OF(t) (t).state\n"
      "#define ATOMIC{3}\n",
      name, in, params, has_atomic ? " clfold_atomic_" + name : "(total, x)");
  const auto draw = [=](std::mt19937& random) { return small(random, op.src_type != Type::u8); };
  return {name, op.src_type, Type::s64, macros, has_atomic, fold, draw, op};
}

Real first_largest(const Values& x, const Items& items) {
  const auto rank = [&](std::size_t i) { return std::pair(-x[i], i); };
  return items.empty() ? -1 : static_cast<Real>(std::ranges::min(items, {}, rank));
}

Real total_of(const Values& x, const Items& items) {
  Real total = 0;
  for (const std::size_t i : items) total += x[i];
  return total;
}

Real residues(const Values& x, const Items& items) {
  const Real total = total_of(x, items);
  return std::fmod(total, 251) + 256 * std::fmod(2 * total, 251) +
         65536 * std::fmod(3 * total, 251);
}

Real tally(const Values& x, const Items& items) {
  return 10000 * total_of(x, items) + static_cast<Real>(items.size());
}

std::vector<HeaderCase> make_cases() {
  std::vector<HeaderCase> all;
  for (const Number& n :
       {number<float>(Type::f32, "float", 0.25), number<double>(Type::f64, "double", 0x1p-32),
        number<std::int32_t>(Type::s32, "int", 1024),
        number<std::uint32_t>(Type::u32, "uint", 1024),
        number<std::int64_t>(Type::s64, "long", 0x1p40),
        number<std::uint64_t>(Type::u64, "ulong", 0x1p40)}) {
    for (const char* op : {"sum", "min", "max"}) all.push_back(standard_case(n, op));
  }
  all.push_back(logical_case(true));
  all.push_back(logical_case(false));
  all.push_back(extra_case({Alg::argmax}, "float", "", false, first_largest));
  all.push_back(extra_case({Operator::from_file("tests/header/residues.cl"), Type::u8, Type::s64},
                           "uchar", ", (clfold_params_residues_u8){251}", false, residues));
  all.push_back(extra_case({Operator::from_file("tests/header/tally.cl"), Type::s16, Type::s64},
                           "short", "", true, tally));
  return all;
}

}  // namespace

const std::vector<HeaderCase>& header_cases() {
  static const std::vector<HeaderCase> cases = make_cases();
  return cases;
}

ProgramDesc levels_program(const std::vector<HeaderCase>& cases) {
  ProgramDesc desc{.source = "#include <clfold.h>\n", .file = "levels.cl"};
  for (const HeaderCase& each : cases) {
    desc.source += fmt::format("#define NAME {}\n{}{}", each.name, each.macros,
                               read_text("tests/header/levels.cl"));
    for (const char* macro : {"NAME", "IN", "OUT", "TYPE", "TOTAL", "MOVES", "ENTER", "LEAVE",
                              "STATE_OF", "PARAMS", "ATOMIC"})
      desc.source += fmt::format("#undef {}\n", macro);
    if (each.extra) desc.header.operators.push_back(*each.extra);
  }
  return desc;
}

std::vector<Lanes> real_lanes() {
  std::vector<Lanes> all;
  for (const Engine& each : engines()) {
    // Storing a program would make PoCL compile each kernel a second time.
    const Engine engine(each.context(), each.device().id,
                        {.target = each.target().name, .cache = {.max_bytes = 0}});
    all.push_back(
        {engine.target().name, engine.target().subgroup_size,
         engine.target().subgroup_size > 1 && !engine.target().independent_subgroups,
         [=](const ProgramDesc& desc) { return cl::Program(engine.build(desc).get(), true); }});
  }
  return all;
}

std::vector<Lanes> modelled_amd_lanes() {
  std::vector<Lanes> all;
  for (const char* name : {"amd:gfx90a", "amd:gfx1030"}) {
    Target target = parse_target(name);
    target.independent_subgroups = false;  // the model's moves are barriers
    const auto build = [=](const ProgramDesc& desc) {
      cl::Program program(
          cl::Context(native().context(), true),
          fmt::format("#define WAVE {}\n{}{}", target.subgroup_size,
                      read_text("tests/header/amd_model.cl"), generate(desc, target)));
      const cl_int status = program.build("-cl-std=CL1.2 -w");
      REQUIRE_MESSAGE(status == CL_SUCCESS, program.getBuildInfo<CL_PROGRAM_BUILD_LOG>()[0].second);
      return program;
    };
    all.push_back({name, target.subgroup_size, true, build});
  }
  return all;
}

cl::Buffer to_device(const Values& values, Type type) {
  return checking::cl_upload(native(), encode(values, type));
}

Values to_host(const cl::Buffer& buffer, Type type) {
  Bytes bytes(buffer.getInfo<CL_MEM_SIZE>());
  REQUIRE(clEnqueueReadBuffer(native().queue(), buffer(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                              nullptr, nullptr) == CL_SUCCESS);
  return decode(bytes, {type, {static_cast<std::int64_t>(bytes.size() / size_of(type))}});
}

}  // namespace clfold::test
