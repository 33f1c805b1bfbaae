#include "operators/reproducible.hpp"

#include <map>

#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"
#include "text/templates.hpp"

namespace clfold {
namespace {

/// In templates/operators/reproducible/; empty if there is none.
std::string_view stand_in(Alg alg) {
  if (alg == Alg::sum || alg == Alg::mean) return "sum";
  if (alg == Alg::variance || alg == Alg::stddev) return "variance";
  if (alg == Alg::dot) return "dot";
  return kind_of(alg) == OperatorKind::norm ? "norm" : "";
}

OperatorFile make_binned_file(Alg alg, Type acc_type) {
  OperatorFile file = OperatorFile::of(alg);
  file.file = fmt::format("operators/reproducible/{}.cl", stand_in(alg));
  file.text = template_text(file.file);
  file.absorbs = true;
  file.merge = SecondaryAlg::none;
  file.state = {{.type = {.type = Type::s64},
                 .elements = 1 + bins_of(acc_type),
                 .copies = stand_in(alg) == "variance" ? 2 : 1}};
  return file;
}

}  // namespace

bool is_binned(const KeyOutput& output, const KernelConfig& config) {
  const std::optional<Alg> alg = output.alg.built_in();
  return config.reproducible && alg && !stand_in(*alg).empty() && is_float(output.acc_type);
}

const OperatorFile& binned_file(const KeyOutput& output) {
  static const auto files = [] {
    std::map<std::pair<Alg, Type>, OperatorFile> all;
    for (int number = 0; number <= static_cast<int>(Alg::norm_lp_power_p_sum); ++number) {
      const auto alg = static_cast<Alg>(number);
      for (const Type type : {Type::f32, Type::f64}) {
        if (!stand_in(alg).empty()) all.emplace(std::pair(alg, type), make_binned_file(alg, type));
      }
    }
    return all;
  }();
  return files.at({*output.alg.built_in(), output.acc_type});
}

int bins_of(Type acc_type) { return acc_type == Type::f64 ? 7 : 4; }

void check_reproducible(const KernelConfig& config) {
  for (const KeyOutput& output : config.outputs) {
    const auto no_such_order = [&](std::string_view why) {
      refuse("order reproducible is impossible for {}: {}; use deterministic", output.alg.name(),
             why);
    };
    if (rounds(output, config))
      no_such_order(
          output.alg.built_in()
              ? "it rounds, and has no form that does not"
              : "its state is not plainly made of integers, and its MERGE is neither min nor max");
    if (!output.post_ops.empty()) no_such_order("post-ops round differently from device to device");
    if (kind_of(output.alg) == OperatorKind::norm && config.power != Power::one &&
        config.power != Power::two)
      no_such_order("p is neither 1 nor 2");
    const bool of_integers =
        kind_of(output.alg) != OperatorKind::arithmetic && !is_float(config.src_types.front());
    if (is_binned(output, config) && of_integers && output.acc_type != Type::f64)
      unsupported("a reproducible {} of integers needs cl_khr_fp64, which this device lacks",
                  output.alg.name());
  }
}

}  // namespace clfold
