#include "plan/planner.hpp"

#include <algorithm>

#include "families/keys.hpp"
#include "operators/parameters.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "tensors/result_map.hpp"
#include "tensors/types.hpp"

namespace clfold {

KernelConfig computation(const CheckedDesc& checked, const Target& target) {
  const ReductionDesc& desc = checked.desc;
  const std::vector<TensorDesc>& dsts = checked.dsts;
  KernelConfig config{.outputs = {}, .src_types = source_types(desc)};
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    const Operator alg = with_all_inputs(alg_of(desc, i), 1 + desc.more_inputs.size());
    config.outputs.push_back({alg,
                              accumulator_type(alg, config.src_types, dsts[i].type, target),
                              dsts[i].type,
                              {},
                              dst_of(desc, i).initial.has_value()});
  }
  config.skip_nan = desc.skip_nan && std::ranges::any_of(config.src_types, is_float);
  config.masked = desc.where.has_value();
  config.grouping = is_histogram(desc) ? Grouping::values : grouping_of(desc);
  config.reproducible = desc.order == Order::reproducible;
  config.secondary_alg = plain_merge(config);
  const Parameters parameters(desc);
  if (any_operator(config, &OperatorFile::uses_power)) config.power = parameters.power();
  static_cast<void>(parameters.fit(config));
  config.load = target.cpu ? Load::unaligned : Load::aligned;
  if (needs_result_map(checked)) config.result_rank = result_rank_of(checked);
  config.blocked_dst = std::ranges::any_of(dsts, is_blocked);
  add_post_ops(config, desc, target);
  if (desc.segments) config.segments_type = desc.segments->type;
  if (desc.indices) config.entries_type = desc.indices->type;
  if (desc.keys) config.entries_type = desc.keys->type;
  config.missing_keys = desc.keys && desc.keys->missing;
  config.weighted = desc.indices && desc.indices->weighted;
  return config;
}

Pins usable_pins(const KernelConfig& what, Pins pins) {
  if (plain_merge(with_plain_states(what)) == what.secondary_alg) return pins;
  const bool atomic = pins.global_acc == GlobalAcc::atomic;
  if (what.grouping == Grouping::axes && atomic) pins.global_acc = GlobalAcc::ordered;
  const bool bins = atomic || (pins.schedule && info(*pins.schedule).takes(Grouping::keys) &&
                               info(*pins.schedule).leaves_states);
  return what.grouping == Grouping::keys && bins ? Pins() : pins;
}

Plan plan_nest(const Nest& nest, const KernelConfig& what, const Request& request) {
  if (request.pins.schedule) check_pinnable(*request.pins.schedule, what);
  return plan_by(work_of(what), nest, what, request);
}

Plan plan(const CheckedDesc& checked, const Target& target, const Pins& pins) {
  KernelConfig what = computation(checked, target);
  check_computation(what, target);
  if (checked.desc.order == Order::batch_invariant && is_ragged(checked.desc) && rounds(what))
    refuse(
        "order batch_invariant is impossible for ragged data, whose rows are shared out by their "
        "places; use {}",
        applies(what) ? "deterministic" : "reproducible or deterministic");
  if (checked.has_results())
    return plan_nest(make_nest(checked), what,
                     {target, usable_pins(what, pins), checked.desc.order});
  // Nothing runs, but pins that are wrong for every other shape are wrong for this one too.
  if (what.grouping == Grouping::axes && work_of(what) == Work::folds) {
    what.schedule = pinnable(what.grouping, Work::folds, &target).front();
    choose_group(what, {target, usable_pins(what, pins)});
  }
  return {};
}

Plan plan(const ReductionDesc& desc, const Target& target, const Pins& pins) {
  return plan(check(desc), target, pins);
}

}  // namespace clfold
