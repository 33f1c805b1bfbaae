#include "partials.hpp"

#include <algorithm>

#include "descriptor.hpp"
#include "key_check.hpp"
#include "launch.hpp"
#include "layout.hpp"
#include "lists.hpp"
#include "loops.hpp"
#include "nest.hpp"
#include "planner.hpp"
#include "refuse.hpp"
#include "result_map.hpp"
#include "states.hpp"

namespace clfold {
namespace {

OutputDesc& dst_of(ReductionDesc& desc, std::size_t i) {
  return i == 0 ? desc.dst : desc.more_outputs[i - 1].dst;
}

/// FNV-1a. Saved partials hold it, so it must never change.
std::uint64_t text_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

std::string describe_output(const KeyOutput& output, const Parameters& parameters) {
  const OperatorFile& file = OperatorFile::of(output.alg);
  std::string text = file.name;
  if (!output.alg.built_in()) text += fmt::format("#{:016x}", text_hash(file.text));
  for (const Field& field : file.params.value_or(Fields())) {
    const long double value = parameters.value(field, file);
    text += fmt::format(" {}={:.20g}", field.name, value);  // every digit of an integer or a double
  }
  return fmt::format("{} in {} to {}", text, to_string(output.acc_type),
                     to_string(output.dst_type));
}

std::string signature_of(const Whole& whole) {
  std::vector<std::string> outputs;
  outputs.reserve(whole.dsts.size());
  for (const KeyOutput& output : whole.adding.outputs)
    outputs.push_back(describe_output(output, Parameters(whole.desc)));
  std::vector<std::string_view> types;
  types.reserve(max_inputs);
  for (const Type type : whole.adding.src_types) types.push_back(to_string(type));
  std::array<std::vector<std::int64_t>, 2> extents;
  std::vector<std::size_t> kept;
  for (std::size_t axis = 0; axis < whole.shape.size(); ++axis) {
    extents.at(whole.reduced[axis] ? 1 : 0).push_back(whole.shape[axis]);
    if (!whole.reduced[axis]) kept.push_back(axis);
  }
  std::string text =
      fmt::format("{} of {}{}, order {}, keeping axes {} of extents {}", fmt::join(outputs, ", "),
                  fmt::join(types, ", "), whole.adding.skip_nan ? " but NaN" : "",
                  to_string(whole.desc.order), kept, extents[0]);
  // An index does not depend on the slowest extent.
  if (any_operator(whole.adding, &OperatorFile::uses_index) && extents[1].size() > 1)
    text += fmt::format(", with indices over {}", std::span(extents[1]).subspan(1));
  return text;
}

}  // namespace

std::int64_t record_bytes(const KernelConfig& config) {
  return 8 + ceil_div(state_bytes(config), 8) * 8;
}

bool has_records(const KernelConfig& config) {
  return config.partial || config.schedule == Schedule::records;
}

Whole::Whole(const ReductionDesc& given, const Target& target, const Pins& its_pins)
    : desc(given), dsts(destinations(given)), shape(broadcast_shape(given)), pins(its_pins) {
  if (is_ragged(given)) refuse("ragged data cannot be reduced in pieces or chunks");
  reduced = reduced_axes(given, shape);
  std::vector<int> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (reduced[axis]) axes.push_back(static_cast<int>(axis));
  }
  desc.axes = Axes(axes);
  desc.keepdims = keeps_rank(given);
  desc.src = {given.src.type, given.src.shape};
  for (TensorDesc& input : desc.more_inputs) input = {input.type, input.shape};
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    const TensorDesc& dst = dsts[i];
    dst_of(desc, i) = {dst.type, dst.strides, dst.offset, dst.layout, {}, dst_of(desc, i).post_ops};
  }
  bare = desc;
  bare.keepdims = true;
  for (std::size_t i = 0; i < dsts.size(); ++i) dst_of(bare, i) = {dsts[i].type};

  Target any_device = target;
  any_device.cpu = false;
  finishing = computation(desc, dsts, any_device);
  adding = computation(bare, destinations(bare), any_device);
  adding.partial = true;
  adding.load = target.cpu ? Load::unaligned : Load::aligned;
  adding.result_rank = result_rank_of(bare, destinations(bare), true);
  // A state may hold an index, which must have one width in all pieces.
  if (any_operator(adding, &OperatorFile::uses_index) ||
      std::ranges::any_of(adding.outputs,
                          [](const KeyOutput& output) { return !output.alg.built_in(); })) {
    if (pins.index_bits == 32)
      refuse("index_bits 32 is impossible for the pieces of this operator; use 64");
    pins.index_bits = adding.index_bits = 64;
  }
  outputs = 1;
  for (const std::int64_t extent : dsts.front().shape) outputs *= extent;
  if (outputs > INT64_MAX / record_bytes(adding))
    refuse("{} outputs are too many: their states overflow 63 bits", outputs);
  bytes = static_cast<std::size_t>(outputs * record_bytes(adding));
  signature = signature_of(*this);
  records_key(finishing, target);  // which checks the computation
}

ReductionDesc Whole::piece_desc(const Piece& piece) const {
  if (piece.inputs.size() != desc.input_count())
    refuse("the piece has {} inputs, but this reduction takes {}", piece.inputs.size(),
           desc.input_count());
  for (std::size_t i = 0; i < piece.inputs.size(); ++i) {
    const std::string role = role_of("src", i, piece.inputs.size());
    byte_range(piece.inputs[i], role);
    if (piece.inputs[i].type == desc.input(i).type) continue;
    refuse("the piece's {} is {}, but the whole's is {}", role, to_string(piece.inputs[i].type),
           to_string(desc.input(i).type));
  }
  ReductionDesc part = bare;
  part.src = piece.inputs.front();
  part.more_inputs.assign(piece.inputs.begin() + 1, piece.inputs.end());
  const std::vector<std::int64_t> box = broadcast_shape(part);
  bool inside =
      box.size() == shape.size() && (piece.origin.empty() || piece.origin.size() == shape.size());
  for (std::size_t axis = 0; inside && axis < shape.size(); ++axis) {
    const std::int64_t start = piece.origin.empty() ? 0 : piece.origin[axis];
    inside = start >= 0 && start <= shape[axis] - box[axis];
  }
  if (!inside)
    refuse("a piece of shape {} at origin {} does not lie within the whole, {}", box, piece.origin,
           shape);
  return part;
}

std::vector<TensorDesc> Whole::records_of(const std::vector<std::int64_t>& box,
                                          const std::vector<std::int64_t>& origin) const {
  TensorDesc records{.shape = box, .strides = strides_of({.shape = result_shape(bare)})};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (reduced[axis]) records.shape[axis] = 1;
    if (!reduced[axis]) records.offset += origin[axis] * records.strides[axis];
  }
  return {dsts.size(), records};
}

Plan Whole::plan_piece(const ReductionDesc& piece, std::vector<std::int64_t> origin,
                       const Target& target) const {
  const std::vector<std::int64_t> box = broadcast_shape(piece);
  if (std::ranges::count(box, 0) > 0) return {};
  origin.resize(shape.size());
  const Window window{shape, origin};
  return plan_dense(make_nest(piece, records_of(box, origin), &window), adding, target, pins,
                    desc.order);
}

KernelConfig Whole::records_key(KernelConfig config, const Target& target) {
  config.schedule = Schedule::records;
  config.load = Load::states;
  config.reduced_rank = 1;
  choose_group(config, target, {});
  return config;
}

Plan Whole::plan_records(std::int64_t rows, bool finishes, const Target& target) const {
  if (outputs == 0) return {};
  ReductionDesc records = finishes ? desc : bare;
  records.src = {.shape = result_shape(bare)};
  records.more_inputs.clear();
  const Window window{records.src.shape, std::vector<std::int64_t>(shape.size())};
  Phase phase{.nest = finishes ? make_nest(records, dsts)
                               : make_nest(records, records_of(shape, window.origin), &window),
              .config = finishes ? finishing : adding};
  phase.nest.reduced = {{.extent = rows, .src_stride = outputs, .input_strides = {outputs}}};
  const Pins width{.index_bits = pins.index_bits};
  phase.config.index_bits = choose_index_bits(phase.nest, width, rows);
  choose_ranks(phase.config, phase.nest.kept.size(), 1, width);
  phase.config = records_key(phase.config, target);
  phase.block_outputs = target.cpu ? 16384 : phase.config.group_size;
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  phase.reasons = {"records: partial results merge in a fixed order"};
  return {{phase}};
}

}  // namespace clfold
