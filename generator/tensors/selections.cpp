// Checks the q, method and k of the operators that select by rank.
#include "operators/operators.hpp"
#include "table.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

constexpr auto methods =
    std::to_array<NameRow>({{"linear"}, {"lower"}, {"higher"}, {"nearest"}, {"midpoint"}});

void check_quantiles(const ReductionDesc& desc) {
  constexpr std::size_t most = 256;
  if (!desc.q) refuse("quantile needs q, from 0 to 1");
  static_cast<void>(to_string(desc.method));
  const std::vector<double>& all = desc.q->values();
  if (all.size() > most) refuse("q has {} values; the limit is {}", all.size(), most);
  for (const double q : all) {
    if (std::isnan(q) || q < 0 || q > 1) refuse("q is {}; use a number from 0 to 1", q);
  }
}

/// The bits of the whole numbers that the type holds exactly.
int digits_of(Type type) {
  const TypeRow& row = info(type);
  if (is_float(type)) return row.fraction_bits + 1;
  return type == Type::boolean ? 1 : 8 * row.size - (row.kind == TypeRow::signed_integer ? 1 : 0);
}

}  // namespace

std::string_view to_string(QuantileMethod method) { return row_of(methods, method, "method").name; }

QuantileMethod parse_quantile_method(std::string_view text) {
  return parse_row<QuantileMethod>(methods, text, "method");
}

void check_selection(const ReductionDesc& desc) {
  constexpr std::int64_t most_k = 65536;
  for (const Operator& op : algs_of(desc)) {
    if (ranking_of(op) == ranking_of(desc.alg) && (!selects(op) || op.map() == desc.alg.map()))
      continue;
    refuse(
        "{} and {} cannot share a pass; of the operators that select, only topk and argtopk, or "
        "bottomk and argbottomk, can do so, and only over the same map",
        desc.alg.name(), op.name());
  }
  if (selects(desc.alg) && source_blocks(desc) > 0)
    refuse("{} takes no blocked source", desc.alg.name());
  if (ranking_of(desc.alg) == Ranking::quantile) {
    check_quantiles(desc);
  } else if (desc.q || desc.method != QuantileMethod::linear) {
    refuse("{} applies only to quantile", desc.q ? "q" : "method");
  }
  if (!takes_k(desc.alg)) {
    if (desc.k) refuse("k applies only to topk, argtopk, bottomk and argbottomk");
    return;
  }
  if (!desc.k) refuse("{} needs k, the number of elements to take", desc.alg.name());
  if (*desc.k < 0 || *desc.k > most_k) refuse("k is {}; use 0 to {}", *desc.k, most_k);
}

void check_k(const CheckedDesc& checked) {
  const ReductionDesc& desc = checked.desc;
  if (!desc.k) return;
  long double count =
      is_ragged(desc)
          ? static_cast<long double>(checked.shape[ragged_axis(desc, checked.shape.size())])
          : 1;
  for (std::size_t axis = 0; axis < checked.shape.size(); ++axis)
    count *= static_cast<long double>(checked.reduced[axis] ? checked.shape[axis] : 1);
  if (!is_ragged(desc) && count < static_cast<long double>(*desc.k))
    refuse("k is {}, but the axes to reduce have only {} elements", *desc.k,
           static_cast<std::int64_t>(count));
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const Operator& op = alg_of(desc, i);
    const OutputDesc& dst = dst_of(desc, i);
    const bool gives_indices = op.built_in() == Alg::argtopk || op.built_in() == Alg::argbottomk;
    if (gives_indices && dst.type && dst.post_ops.empty() &&
        count > std::exp2(digits_of(*dst.type)))
      refuse("{} cannot hold every index of {}; give each output its own type, such as s64",
             to_string(*dst.type), op.name());
  }
}

bool picks_an_element(const ReductionDesc& desc) {
  return desc.method != QuantileMethod::linear && desc.method != QuantileMethod::midpoint;
}

}  // namespace clfold
