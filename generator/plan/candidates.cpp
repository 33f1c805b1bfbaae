#include "plan/candidates.hpp"

#include <algorithm>

#include "families/keys.hpp"
#include "families/many/many.hpp"
#include "families/records/partial_problem.hpp"
#include "operators/operators.hpp"
#include "plan/key_check.hpp"
#include "plan/launch.hpp"
#include "plan/planner.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {
namespace {

/// The padding_bits that nests of the problem can have.
std::vector<std::uint64_t> paddings(const ReductionDesc& desc, const KernelConfig& what) {
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  const bool uses_index = any_operator(what, &OperatorFile::uses_index);
  std::vector<std::uint64_t> all{0};
  int count = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis] || !has_blocks_along(desc, axis, shape.size())) continue;
    all.push_back(PaddingFields::wide(++count, uses_index).bits());
    if (!uses_index) all.push_back(PaddingFields::narrow(count).bits());
  }
  return all;
}

Bounds bounds_of(const ReductionDesc& desc, const KernelConfig& what) {
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  if (is_ragged(desc)) return {.kept_rank = shape.size() + source_blocks(desc)};
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  bool dense = desc.src.strides.empty() && desc.src.layout.empty() && desc.input_count() == 1 &&
               what.result_rank == 0 && desc.order != Order::batch_invariant;
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    dense = dense && dst_of(desc, i).strides.empty() && dst_of(desc, i).layout.empty();
  std::array<std::size_t, 2> ranks{};
  ranks.fill(source_blocks(desc));
  std::optional<std::size_t> last;
  bool can_be_empty = false;
  bool single = true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const bool merges = dense && last && reduced[*last] == reduced[axis];
    if (!merges) ++ranks[reduced[axis] ? 1 : 0];
    can_be_empty = can_be_empty || (reduced[axis] && shape[axis] <= 0);
    single = single && (!reduced[axis] || shape[axis] == any_extent);
    last = axis;
  }
  bool can_run_backwards = false;
  for (const TensorDesc& input : inputs_of(desc))
    can_run_backwards |= std::ranges::any_of(input.strides, [](auto stride) { return stride < 0; });
  const bool last_is_fastest = dense && last && shape[*last] > 1;
  if (desc.order == Order::batch_invariant) ++ranks[0];  // a kept axis of extent 1 may stay
  return {.kept_rank = std::max<std::size_t>(ranks[0], 1),
          .reduced_rank = std::max<std::size_t>(ranks[1], can_run_backwards ? 2 : 1),
          .rows = !last_is_fastest || reduced[*last],
          .columns = ranks[0] > 0 && (!last_is_fastest || !reduced[*last] || can_be_empty),
          .single = single,
          .planes = ranks[0] > 0 && ranks[1] > 1 && desc.input_count() == 1,
          .several_inputs = desc.input_count() > 1,
          .padding_bits = paddings(desc, what)};
}

/// Whether `max_shape` shows that the planner will choose index_bits 32 for every size.
bool stays_within_32_bits(const Problem& problem, const Bounds& bounds) {
  const ReductionDesc& desc = problem.desc;
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  if (problem.max_shape.empty()) return false;
  if (!std::ranges::equal(shape, problem.max_shape, [](auto extent, auto most) {
        return most >= std::max<std::int64_t>(extent, 0);
      }))
    refuse("max_shape is {}, which does not bound the shape {}", shape_text(problem.max_shape),
           shape_text(shape));
  // These have sizes or strides that the bound says nothing of.
  bool unbounded = is_ragged(desc);
  for (const TensorDesc& input : inputs_of(desc))
    unbounded |= !input.layout.empty() || (!input.strides.empty() && !has_open_strides(input));
  double elements = static_cast<double>(added_axis(desc).value_or(1));
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    unbounded |= !dst_of(desc, i).strides.empty() || !dst_of(desc, i).layout.empty() ||
                 !dst_of(desc, i).post_ops.empty() || OperatorFile::of(alg_of(desc, i)).values > 0;
  for (const std::int64_t most : problem.max_shape) elements *= static_cast<double>(most);
  // The planner takes 64 bits for more than four axes, of which a selection adds one.
  return !unbounded && bounds.kept_rank + (selects(desc.alg) ? 1 : 0) <= 4 &&
         bounds.reduced_rank <= 4 && elements <= largest_32_bit_index;
}

void list_within(const Bounds& bounds, const KernelConfig& what, const Request& request,
                 KeyList& list) {
  for (const Family* family : families_for(work_of(what)))
    family->list_keys(bounds, what, request, list);
}

/// A piece may have any size and any strides.
void list_for_pieces(const PartialProblem& whole, const ReductionDesc& desc, KeyList& list) {
  const std::size_t rank = whole.checked.shape.size();
  const std::size_t reduced = (whole.checked.reduced << (max_rank - rank)).count();
  const std::size_t kept = std::max<std::size_t>(rank - reduced, 1);
  list_within({.kept_rank = kept + source_blocks(desc),
               .reduced_rank = std::max<std::size_t>(reduced + source_blocks(desc), 2),
               .columns = rank > reduced,
               .padding_bits = paddings(desc, whole.adding)},
              whole.adding, {list.target, whole.pins, desc.order}, list);
  for (const auto job :
       {PartialProblem::merging, PartialProblem::upgrading, PartialProblem::finishing})
    list_within({.kept_rank = kept + (added_axis(desc) ? 1 : 0)}, whole.reading_records(job),
                {list.target, {.index_bits = whole.pins.index_bits}}, list);
}

/// The tensors may have any rank.
void list_for_many(const Problem& problem, KeyList& list) {
  const auto list_all = [&](KernelConfig what, const Pins& pins) {
    what.grouping = Grouping::tensors;
    list_within({.reduced_rank = max_rank}, what, {list.target, pins}, list);
  };
  for (const ManyResults results : {ManyResults::each, ManyResults::all})
    list_all(computation(check(many::stand_in(problem.desc, 1, results)), list.target), {});
  if (!problem.partial) return;
  const PartialProblem whole(at_smallest_size(problem.desc), list.target, {});
  list_all(whole.adding, {.index_bits = whole.pins.index_bits});
}

}  // namespace

std::vector<KernelConfig> candidates(const Problem& problem, const Target& target) {
  const CheckedDesc smallest = check(at_smallest_size(problem.desc));
  const KernelConfig what = computation(smallest, target);
  const Request request{target, usable_pins(what, problem.pins), problem.desc.order};
  KeyList list{target};
  if (has_any_extent(problem.desc)) {
    check_computation(what, target);
    const Bounds bounds = bounds_of(problem.desc, what);
    Request narrowed = request;
    if (stays_within_32_bits(problem, bounds) && !request.pins.index_bits)
      narrowed.pins.index_bits = 32;
    list_within(bounds, what, narrowed, list);
    if (list.keys.empty()) plan(smallest, target, problem.pins);  // throws the reason
  } else if (const Plan planned = plan(smallest, target, problem.pins); !planned.phases.empty()) {
    for (const Phase& phase : planned.phases) list.add(phase.config);
    for (const Phase& phase : planned.phases) {
      const KernelConfig& key = phase.config;
      const auto list_like = family_of(key).list_like;
      const bool folds_first = folds_to_apply(key) && key.load != Load::states;
      if (list_like != nullptr && (folds_first || &phase == &main_phase(planned)))
        list_like(key, phase.nest.kept.size(), folds_first ? request.for_folding() : request, list);
    }
  }
  if (problem.partial)
    list_for_pieces(PartialProblem(smallest.desc, target, problem.pins), problem.desc, list);
  if (problem.many) list_for_many(problem, list);
  return std::move(list.keys);
}

std::vector<Candidate> candidates_with_fallbacks(const Problem& problem, const Target& target) {
  std::vector<Candidate> all;
  const auto add = [&](const Target& device) {
    for (const KernelConfig& key : candidates(problem, device)) {
      if (std::ranges::count(all, key, &Candidate::config) == 0) all.push_back({key, device});
    }
  };
  add(target);
  if (target.cpu || back_end_of(target).full_featured) return all;
  for (const int group_size : group_sizes) {
    for (const bool f64 : {target.f64, false}) {
      Target lesser = target;
      lesser.max_group_size = std::min(group_size, target.max_group_size);
      lesser.f64 = f64;
      try {
        if_possible([&] { add(lesser); });
      } catch (const Error& error) {
        // A device without f64 refuses a problem that needs it.
        if (f64 || error.code() != ErrorCode::unsupported) throw;
      }
    }
  }
  return all;
}

}  // namespace clfold
