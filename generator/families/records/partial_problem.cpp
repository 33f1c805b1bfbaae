#include "families/records/partial_problem.hpp"

#include <algorithm>

#include "operators/parameters.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/nest.hpp"
#include "plan/planner.hpp"
#include "refuse.hpp"
#include "tensors/result_map.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

/// FNV-1a. Saved partials hold it, so it must never change.
std::uint64_t text_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

std::string describe_output(const KeyOutput& output, const KernelConfig& config,
                            const Parameters& parameters) {
  const OperatorFile& file = OperatorFile::of(output.alg);
  std::string text = file.name;
  if (!output.alg.built_in()) text += fmt::format("#{:016x}", text_hash(file.text));
  if (!output.alg.map().empty()) text += fmt::format(" over ({})", output.alg.map());
  for (const Field& field : parameter_fields(output, config)) {
    const long double value = parameters.value(field, output.alg);
    text += fmt::format(" {}={:.20g}", field.name, value);  // every digit of an integer or a double
  }
  return fmt::format("{} in {} to {}", text, to_string(output.acc_type),
                     to_string(output.dst_type));
}

std::optional<std::size_t> keyed_axis(const CheckedDesc& checked) {
  if (!checked.desc.keys) return {};
  return ragged_axis(checked.desc, checked.shape.size());
}

std::string signature_of(const PartialProblem& whole) {
  const std::vector outputs = transformed(whole.adding.outputs, [&](const KeyOutput& output) {
    return describe_output(output, whole.adding, Parameters(whole.checked.desc));
  });
  const std::vector types =
      transformed(whole.adding.src_types, [](Type t) { return to_string(t); });
  std::array<std::vector<std::int64_t>, 2> extents;
  std::vector<std::size_t> kept;
  const std::optional<std::size_t> rows = keyed_axis(whole.checked);
  for (std::size_t axis = 0; axis < whole.checked.shape.size(); ++axis) {
    extents.at(whole.checked.reduced[axis] ? 1 : 0)
        .push_back(axis == rows ? whole.checked.desc.keys->bins : whole.checked.shape[axis]);
    if (!whole.checked.reduced[axis]) kept.push_back(axis);
  }
  std::string text =
      fmt::format("{} of {}{}{}, order {}, keeping axes {} of extents {}", fmt::join(outputs, ", "),
                  fmt::join(types, ", "), whole.adding.masked ? " as a mask" : "",
                  whole.adding.skip_nan ? " but NaN" : "", to_string(whole.checked.desc.order),
                  kept, extents[0]);
  if (rows) text += fmt::format(", by keys along axis {}", *rows);
  if (whole.checked.desc.k) text += fmt::format(", with k {}", *whole.checked.desc.k);
  // An index does not depend on the slowest extent.
  if (any_operator(whole.adding, &OperatorFile::uses_index) && extents[1].size() > 1)
    text += fmt::format(", with indices over {}", std::span(extents[1]).subspan(1));
  return text;
}

/// The axes whose extents are unknown. Only a reduced axis may be one.
std::bitset<max_rank> open_axes(const ReductionDesc& desc) {
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  if (is_ragged(desc)) reduced.set(ragged_axis(desc, shape.size()));
  if (desc.keys && desc.keys->bins == any_extent)
    refuse("a partial result needs the number of its bins");
  const bool has_positions = std::ranges::any_of(
      algs_of(desc), [](const Operator& op) { return OperatorFile::of(op).uses_index; });
  std::bitset<max_rank> open;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != any_extent) continue;
    if (!reduced[axis]) refuse("axis {} is kept, so a partial result needs its extent", axis);
    if (has_positions && (reduced << (max_rank - axis)).any())
      refuse(
          "positions need the extent of axis {}; only the first of the reduced axes may be unknown",
          axis);
    open.set(axis);
  }
  return open;
}

CheckedDesc with_dense_inputs(const CheckedDesc& given) {
  if (const std::string obstacle = why_no_partial(given.desc); !obstacle.empty())
    refuse("{}", obstacle);
  ReductionDesc desc = with_listed_axes(given);
  for (std::size_t i = 0; i < desc.input_count(); ++i)
    input_of(desc, i) = {desc.input(i).type, desc.input(i).shape};
  for (std::size_t i = 0; i < given.dsts.size(); ++i) {
    const TensorDesc& dst = given.whole_dst(i);
    OutputDesc& output = dst_of(desc, i);
    output = {dst.type, dst.strides, dst.offset, dst.layout, {}, output.post_ops, output.initial};
  }
  return check(desc);
}

CheckedDesc with_bare_destinations(const CheckedDesc& checked) {
  ReductionDesc desc = checked.desc;
  desc.keepdims = true;
  for (std::size_t i = 0; i < checked.dsts.size(); ++i)
    dst_of(desc, i) = {.type = checked.dsts[i].type, .initial = dst_of(desc, i).initial};
  return check(desc);
}

CallTensor records_tensor(Type type, std::size_t bytes, bool is_dst) {
  return {{type, {static_cast<std::int64_t>(bytes / size_of(type))}},
          "partial result",
          {0, bytes},
          is_dst};
}

}  // namespace

std::string why_no_partial(const ReductionDesc& desc) {
  const std::string_view name = desc.alg.name();
  if (desc.alg.applies())
    return fmt::format(
        "{} has no partial result, since each element's result depends on all the pieces", name);
  if (is_quantile(desc.alg))
    return fmt::format(
        "{} has no partial result, since any element of a piece may turn out to be the answer",
        name);
  if (desc.order == Order::batch_invariant)
    return "order batch_invariant has no partial result, since the pieces decide the order; use "
           "reproducible";
  if (desc.segments) return "ragged data cannot be reduced in pieces or chunks, except by keys";
  for (const Operator& op : algs_of(desc)) {
    if (desc.keys && (selects(op) || OperatorFile::of(op).uses_index))
      return fmt::format(
          "{} by keys has no partial result, since it needs the positions of the rows", op.name());
  }
  return "";
}

PartialProblem::PartialProblem(const ReductionDesc& given, const Target& target,
                               const Pins& its_pins)
    : checked(with_dense_inputs(check(at_smallest_size(given)))),
      bare(with_bare_destinations(checked)),
      pins(its_pins),
      open_(open_axes(given)) {
  Target any_device = target;
  any_device.cpu = false;
  finishing_ = computation(checked, any_device);
  adding = computation(bare, any_device);
  adding.partial = true;
  pins = usable_pins(adding, pins);
  adding.load = target.cpu ? Load::unaligned : Load::aligned;
  adding.result_rank = result_rank_of(bare);
  // A state may hold an index, which must have one width in all pieces.
  if (any_operator(adding, &OperatorFile::uses_index) ||
      !std::ranges::all_of(algs_of(bare.desc),
                           [](const Operator& op) { return op.built_in().has_value(); })) {
    if (pins.index_bits == 32)
      impossible("index_bits 32 is impossible for the pieces of this operator; use 64");
    pins.index_bits = adding.index_bits = 64;
  }
  for (const std::int64_t extent : checked.dsts.front().shape) outputs *= extent;
  if (outputs > INT64_MAX / record_bytes(adding))
    refuse("{} outputs are too many: their states overflow 63 bits", outputs);
  bytes = static_cast<std::size_t>(outputs * record_bytes(adding));
  signature = signature_of(*this);
  check_computation(reading_records(finishing), target);
}

KernelConfig PartialProblem::reading_records(Job job) const {
  KernelConfig what = job == finishing ? finishing_ : adding;
  const bool converts = job == upgrading && has_wide_states(what);
  what.schedule = converts ? Schedule::plain_records : Schedule::records;
  if (selects(what) && job != finishing) what.schedule = Schedule::select_merge;
  what.load = Load::states;
  if (what.grouping != Grouping::keys) return what;
  what.grouping = Grouping::axes;  // bins are outputs like any others
  what.entries_type = Type::s32;
  what.missing_keys = false;
  return what;
}

std::size_t PartialProblem::bytes_for(Job job) const {
  if (job != upgrading) return bytes;
  return static_cast<std::size_t>(outputs * record_bytes(with_plain_states(adding)));
}

void PartialProblem::write_to_records(CheckedDesc& problem,
                                      const std::vector<std::int64_t>& origin) const {
  TensorDesc view{.shape = bare.dsts.front().shape};
  view.strides = strides_of(view);
  for (std::size_t axis = 0; axis < problem.shape.size(); ++axis) {
    if (bare.reduced[axis] || axis == keyed_axis(bare)) continue;
    view.shape[axis] = problem.shape[axis];
    if (!origin.empty()) view.offset += origin[axis] * view.strides[axis];
  }
  problem.dsts.assign(bare.dsts.size(), view);
  // The first destination's buffer holds all the records, and the others hold nothing.
  for (std::size_t i = 0; i < bare.dsts.size(); ++i)
    problem.tensors.push_back(records_tensor(bare.dsts[i].type, i == 0 ? bytes : 0, true));
}

std::vector<std::int64_t> PartialProblem::given_shape() const {
  std::vector<std::int64_t> shape = bare.shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = open_[axis] ? any_extent : shape[axis];
  return shape;
}

CheckedDesc PartialProblem::piece(const Piece& piece) const {
  const ReductionDesc& desc = bare.desc;
  if (piece.inputs.size() != desc.input_count())
    refuse("the piece has {} inputs, but this reduction takes {}", piece.inputs.size(),
           desc.input_count());
  CheckedDesc part{.desc = desc, .reduced = bare.reduced};
  for (std::size_t i = 0; i < piece.inputs.size(); ++i) {
    part.tensors.push_back({input_of(part.desc, i) = piece.inputs[i], bare.tensors[i].role});
    if (piece.inputs[i].type == desc.input(i).type) continue;
    refuse("the piece's {} is {}, but the whole's is {}", bare.tensors[i].role,
           to_string(piece.inputs[i].type), to_string(desc.input(i).type));
  }
  part.shape = broadcast_shape(part.desc);
  check_mask(part.desc, part.shape);
  std::ranges::move(lists_of(part.desc, part.shape), std::back_inserter(part.tensors));
  const std::size_t rank = bare.shape.size();
  std::int64_t most_open_extent = INT64_MAX;  // so that no position overflows
  for (std::size_t axis = 0; axis < rank; ++axis)
    most_open_extent /=
        bare.reduced[axis] && !open_[axis] ? std::max<std::int64_t>(bare.shape[axis], 1) : 1;
  bool inside = part.shape.size() == rank && (piece.origin.empty() || piece.origin.size() == rank);
  for (std::size_t axis = 0; inside && axis < rank; ++axis) {
    const std::int64_t start = piece.origin.empty() ? 0 : piece.origin[axis];
    inside = start >= 0 &&
             start <= (open_[axis] ? most_open_extent : bare.shape[axis]) - part.shape[axis];
  }
  if (!inside)
    refuse("a piece of shape {} at origin {} does not lie within the whole, {}", part.shape,
           piece.origin, shape_text(given_shape()));
  write_to_records(part, piece.origin);
  return part;
}

CheckedDesc PartialProblem::records(std::int64_t rows, Job job) const {
  const bool finishes = job == finishing;
  CheckedDesc problem = finishes ? checked : bare;
  std::vector<CallTensor>& tensors = problem.tensors;
  const std::size_t dropped =
      finishes ? problem.desc.input_count() + (problem.desc.keys ? 1 : 0) : tensors.size();
  tensors.erase(tensors.begin(), tensors.begin() + static_cast<std::ptrdiff_t>(dropped));
  tensors.insert(tensors.begin(),
                 records_tensor(Type::u8, bytes_for(job) * static_cast<std::size_t>(rows), false));
  if (!finishes) write_to_records(problem, {});
  if (!problem.desc.keys) return problem;
  problem.desc.keys.reset();  // bins are outputs like any others
  problem.desc.keepdims = true;
  return problem;
}

Plan PartialProblem::plan_piece(const CheckedDesc& piece, std::vector<std::int64_t> origin,
                                const Target& target) const {
  if (std::ranges::count(piece.shape, 0) > 0) return {};
  origin.resize(bare.shape.size());
  const Window window{bare.shape, origin};
  return plan_nest(make_nest(piece, &window), adding, {target, pins, bare.desc.order});
}

Nest PartialProblem::nest_of_only_output() const {
  CheckedDesc one = records(1, merging);
  const Window window{one.shape, std::vector<std::int64_t>(one.shape.size())};
  return make_nest(one, &window);
}

Plan PartialProblem::plan_records(std::int64_t rows, Job job, const Target& target) const {
  if (outputs == 0) return {};
  // One partial result is a dense tensor with a record for each output.
  CheckedDesc one = records(rows, job);
  one.shape = bare.dsts.front().shape;
  const bool merges_lists = selects(adding) && job != finishing;
  if (merges_lists) one.shape.pop_back();
  one.desc.src = {.shape = one.shape};
  one.desc.more_inputs.clear();
  one.desc.where.reset();
  if (added_axis(one.desc) && !merges_lists) {  // which is now an ordinary axis
    one.desc.alg = Alg::count;
    one.desc.k.reset();
  }
  const Window window{one.shape, std::vector<std::int64_t>(one.shape.size())};
  Nest nest = make_nest(one, job == finishing ? nullptr : &window);
  nest.reduced = {{.extent = rows, .src_stride = outputs, .input_strides = {outputs}}};
  return plan_nest(nest, reading_records(job), {target, {.index_bits = pins.index_bits}});
}

}  // namespace clfold
