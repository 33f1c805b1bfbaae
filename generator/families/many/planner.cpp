// Checks a list of tensors, and makes its table and its chunks.
#include "plan/planner.hpp"

#include "families/keys.hpp"
#include "families/many/many.hpp"
#include "families/records/partial_problem.hpp"
#include "operators/parameters.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/launch.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "text/structs.hpp"

namespace clfold {
namespace many {

ReductionDesc stand_in(ReductionDesc desc, std::int64_t tensors, ManyResults results) {
  if (desc.alg.applies() || selects(desc.alg) || is_histogram(desc))
    refuse("{} cannot take many tensors in one call; only an operator that folds can",
           desc.alg.name());
  if (is_ragged(desc) || desc.axes.list() || desc.keepdims || desc.dst.shape)
    refuse(
        "each of many tensors is reduced over all its axes; give no axes, keepdims, segments or "
        "keys");
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    if (!dst_of(desc, i).layout.empty())
      refuse("the results of many tensors take strides, and no layout");
  }
  const bool each = results == ManyResults::each;
  for (std::size_t i = 0; i < desc.input_count(); ++i)
    input_of(desc, i) = {desc.input(i).type, each ? std::vector<std::int64_t>{tensors, 1}
                                                  : std::vector<std::int64_t>{1}};
  desc.axes = {each ? 1 : 0};
  return desc;
}

namespace {

/// Checks a tensor's views, adds them to `inputs`, and returns its loops.
Nest walk_of(const ManyTensor& tensor, const CheckedDesc& whole, bool uses_index,
             std::vector<ManyInput>& inputs, std::size_t number) {
  const ReductionDesc& desc = whole.desc;
  if (tensor.inputs.size() != desc.input_count())
    refuse("it has {} inputs, but this reduction takes {}", tensor.inputs.size(),
           desc.input_count());
  CheckedDesc one{.desc = {.alg = uses_index ? Alg::argmax : Alg::count,
                           .more_inputs = desc.more_inputs,
                           .where = desc.where},
                  .reduced = std::bitset<max_rank>().set(),
                  .dsts = {{}}};
  for (std::size_t i = 0; i < tensor.inputs.size(); ++i) {
    const TensorDesc& view = input_of(one.desc, i) = tensor.inputs[i];
    const std::string& role = whole.tensors[i].role;
    if (view.type != desc.input(i).type)
      refuse("its {} is {}, but the descriptor's is {}", role, to_string(view.type),
             to_string(desc.input(i).type));
    inputs.push_back({{view, fmt::format("tensor {}'s {}", number, role), byte_range(view, role)}});
  }
  if (source_blocks(one.desc) > 0) refuse("it has a blocked layout, which many tensors cannot");
  one.shape = broadcast_shape(one.desc);
  byte_range({Type::u8, one.shape}, "the broadcast");
  check_mask(one.desc, one.shape);
  Nest nest = make_nest(one);
  for (std::size_t i = 0; i < tensor.inputs.size(); ++i)
    inputs[inputs.size() - tensor.inputs.size() + i].origin = input_offset(nest, i);
  return nest;
}

/// The states of all the tensors merge, so a built-in operator must have one set of parameters.
void check_same_parameters(const KernelConfig& key, const Parameters& first,
                           const Parameters& own) {
  for (const KeyOutput& output : key.outputs) {
    for (const Field& field : parameter_fields(output, key)) {
      if (output.alg.built_in() && has_parameter(*output.alg.built_in(), field.name) &&
          first.value(field, output.alg) != own.value(field, output.alg))
        refuse("its {} differs from the first tensor's, but they have one result", field.name);
    }
  }
}

/// Gives the key an index width and ranks that serve every tensor.
void size_for_all(KernelConfig& what, const Nest& results, const std::vector<Nest>& walks,
                  std::int64_t most_index, const Request& request) {
  std::size_t rank = 1;
  what.index_bits = choose_index_bits(results, request.pins, most_index);
  for (const Nest& walk : walks) {
    const NestAxis& run = walk.reduced.front();
    const bool uneven = (run.index_stride < 0 || run.index_stride > 1) && run.extent > 1;
    rank = std::max({rank, walk.reduced.size(), std::size_t{uneven ? 2U : 1U}});
    what.index_bits = std::max(what.index_bits, choose_index_bits(walk, request.pins, walk.count));
  }
  choose_ranks(what, 1, rank, request);
}

}  // namespace
}  // namespace many

ManyPlan::ManyPlan(const ReductionDesc& desc, const std::vector<ManyTensor>& tensors,
                   ManyResults results, const Target& target, const PartialProblem* into)
    : whole(check(many::stand_in(desc, std::ssize(tensors), results))) {
  constexpr std::size_t most_tensors = 1 << 24;
  if (tensors.size() > most_tensors)
    refuse("there are {} tensors; the limit is {}", tensors.size(), most_tensors);
  KernelConfig what = into != nullptr ? into->adding : computation(whole, target);
  check_computation(what, target);
  if (desc.order == Order::batch_invariant && rounds(what))
    refuse(
        "order batch_invariant is impossible for many tensors; use reproducible or deterministic");
  const bool each = results == ManyResults::each;
  const bool uses_index = any_operator(what, &OperatorFile::uses_index);
  std::vector<Nest> walks;
  std::int64_t total = 0;
  for (const ManyTensor& tensor : tensors) {
    Nest& walk = walks.emplace_back(within(fmt::format("tensor {}", walks.size()), [&] {
      return many::walk_of(tensor, whole, uses_index, inputs, walks.size());
    }));
    if (!each && uses_index) walk.index_offset += total;
    if (__builtin_add_overflow(total, walk.count, &total))
      refuse("the tensors have too many elements: their number overflows 63 bits");
  }
  if (!whole.has_results()) {
    plan.phases = {{.config = many::key_for(what, target)}};
    return;
  }
  if (tensors.empty()) walks.push_back({.reduced = {{.extent = 0}}});  // which stands for them

  const Nest places = into != nullptr ? into->nest_of_only_output() : make_nest(whole);
  const Request request{target,
                        {.index_bits = into != nullptr ? into->pins.index_bits : std::nullopt}};
  many::size_for_all(what, places, walks, each ? 0 : total, request);
  plan.phases = {{.nest = places, .config = many::key_for(what, target)}};
  cut_chunks(walks, total);
  plan.workspace_bytes =
      static_cast<std::size_t>(4 * volume(places.kept) + std::ssize(chunks) * state_bytes(key()));
  fill_table(into != nullptr ? into->checked.desc : whole.desc, tensors, walks, each, total);
}

void ManyPlan::cut_chunks(const std::vector<Nest>& walks, std::int64_t total) {
  for (const Nest& walk : walks) {
    const auto tensor = static_cast<std::uint32_t>(first_chunks.size());
    first_chunks.push_back(chunks.size());
    const std::int64_t count =
        std::max<std::int64_t>(ceil_div(walk.count, many::chunk_positions(key())), 1);
    if (count > (1 << 26) - std::ssize(chunks))
      refuse("the tensors have {} elements, which is too many for one call", total);
    for (std::uint32_t number = 0; number < count; ++number) chunks.push_back({tensor, number});
  }
  first_chunks.push_back(chunks.size());
}

void ManyPlan::fill_table(const ReductionDesc& desc, const std::vector<ManyTensor>& tensors,
                          const std::vector<Nest>& walks, bool each, std::int64_t total) {
  Phase phase = plan.phases.front();
  for (std::size_t t = 0; t < walks.size(); ++t) {
    phase.nest.reduced = walks[t].reduced;
    phase.nest.index_offset = walks[t].index_offset;
    phase.nest.count = each ? walks[t].count : total;
    const auto first = static_cast<std::int64_t>(first_chunks[each ? t : 0]);
    const auto end = static_cast<std::int64_t>(each ? first_chunks[t + 1] : chunks.size());
    within(fmt::format("tensor {}", t), [&] {
      const Parameters parameters(desc, tensors.empty() ? nullptr : &tensors[t].params);
      parameters.check();
      static_cast<void>(parameters.fit(key()));
      if (!each && t > 0)
        many::check_same_parameters(key(), Parameters(desc, &tensors[0].params), parameters);
      Struct launch(key().index_bits);
      many::list_fields(plan, phase, &parameters,
                        {each ? static_cast<std::int64_t>(t) : 0, first, end - first}, launch);
      end_launch(launch);
      std::ranges::copy(launch.bytes(), std::back_inserter(table));
    });
  }
}

}  // namespace clfold
