// In a mean over N, H and W of an NCHW batch, each output's elements lie in short planes of H x W,
// and the next output's plane follows each. The columns schedule reads the planes of a block's
// outputs as one long row, and folds each plane at the end.
#include <algorithm>
#include <numeric>

#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

bool has_planes(const Phase& phase) {
  const Nest& nest = phase.nest;
  const NestAxis& plane = nest.reduced[0];
  const NestAxis& outputs = nest.kept[0];
  return phase.config.src_types.size() == 1 && nest.padding_bits == 0 && nest.reduced.size() > 1 &&
         plane.src_stride == 1 && plane.extent > 1 && volume(nest.reduced) > 0 &&
         outputs.src_stride >= plane.extent && outputs.src_stride / 2 <= plane.extent &&
         faster(outputs, nest.reduced[1]);
}

/// From the first element of so many outputs' planes to the last.
std::int64_t span_of(const Nest& nest, std::int64_t outputs) {
  return (outputs - 1) * nest.kept[0].src_stride + nest.reduced[0].extent;
}

/// The fewest outputs whose planes make whole aligned vectors, or 0 if no number will do.
std::int64_t aligned_outputs(const Nest& nest, int vect_size) {
  const std::int64_t plane = nest.reduced[0].extent;
  const std::int64_t outputs = vect_size / std::gcd<std::int64_t>(plane, vect_size);
  const bool aligned = nest.kept[0].src_stride == plane && nest.kept[0].extent % outputs == 0 &&
                       nest.src_offset() % vect_size == 0 &&
                       keep_aligned(nest.kept, 1, vect_size) &&
                       keep_aligned(nest.reduced, 1, vect_size);
  return aligned ? outputs : 0;
}

struct Block {
  std::int64_t outputs;
  int lines;
};

/// The block, a multiple of `unit` outputs, that leaves the fewest work-items idle. It spans a
/// vector at least, since a last vector reaches back over what comes before it.
std::optional<Block> choose_block(const Nest& nest, const KernelConfig& config, const Pins& pins,
                                  std::int64_t unit) {
  constexpr int most_lines_to_try = 8;
  const std::int64_t units = nest.kept[0].extent / unit;
  std::optional<Block> block;
  double best = 0;
  for (int tried = pins.local_acc.value_or(1); tried <= pins.local_acc.value_or(most_lines_to_try);
       ++tried) {
    const std::int64_t room = std::int64_t{config.group_size} / tried * config.vect_size;
    if (room < span_of(nest, unit)) break;
    const std::int64_t most = ((room - span_of(nest, 1)) / nest.kept[0].src_stride + 1) / unit;
    const std::int64_t blocks = ceil_div(units, most);
    const std::int64_t outputs = ceil_div(units, blocks) * unit;
    if (span_of(nest, outputs) < config.vect_size) break;
    const auto lanes = static_cast<int>(ceil_div(span_of(nest, outputs), config.vect_size));
    const int lines = pins.local_acc.value_or(config.group_size / lanes);
    const double busy = lines / static_cast<double>(blocks);
    if (busy <= 1.1 * best) continue;  // long lines read better
    best = busy;
    block = {.outputs = outputs, .lines = lines};
  }
  return block;
}

}  // namespace

bool suits_planes(const Phase& phase, const Request& request) {
  const Pins& pins = request.pins;
  const Policy& policy = request.policy;
  // These pins would mean one thing to rows and another to columns.
  if (!has_planes(phase) || pins.group_size || pins.vect_size || pins.local_acc) return false;
  Phase trial = phase;
  trial.config.vect_size = widest_gpu_vector(phase.config, request);
  const Walk as_rows = walk_vectors(trial);
  const std::int64_t plane = phase.nest.reduced[0].extent;
  const std::int64_t bytes = plane * element_bytes(phase.config);
  // The planes must be enough to pay for folding each across work-items. As rows, planes of whole
  // vectors are slow only if they are short and very many.
  if (as_rows.edge > 0
          ? as_rows.runs < plane / policy.most_plane_to_batch_ratio
          : bytes > policy.aligned_plane_bytes || as_rows.runs < policy.least_aligned_planes)
    return false;
  trial.config.schedule = Schedule::columns;
  choose_group(trial.config, request.unpinned());
  if (!lay_out_planes(trial, request.unpinned())) return false;
  if (as_rows.runs / trial.config.local_acc < policy.least_planes_a_line) return false;
  // As rows, long planes lose little at their edges. As columns they may leave many lanes idle.
  const std::int64_t busy = trial.config.local_acc * span_of(trial.nest, trial.block_outputs);
  return bytes <= policy.short_plane_bytes ||
         5 * busy >= std::int64_t{4} * trial.config.group_size * trial.config.vect_size;
}

bool lay_out_planes(Phase& phase, const Request& request) {
  if (!has_planes(phase) || !has_all_column_forms(phase.config)) return false;
  const Nest& nest = phase.nest;
  KernelConfig config = phase.config;
  const bool backwards = nest.reduced[1].index_stride < 0;
  choose_ranks(config, nest.kept.size(),
               std::max<std::size_t>(nest.reduced.size() - 1, backwards ? 2 : 1), request);
  read_by(config, Reading::vectors, request);
  if (config.vect_size == 1) return false;

  const int room = config.group_size / request.pins.local_acc.value_or(1) * config.vect_size;
  const std::int64_t unit = aligned_outputs(nest, config.vect_size);
  const bool aligned = unit > 0 && span_of(nest, unit) <= room;
  if (!aligned) read_by(config, Reading::unaligned_vectors, request);
  const std::optional<Block> block = choose_block(nest, config, request.pins, aligned ? unit : 1);
  if (!block) return false;

  phase.config = config;
  phase.config.local_acc = block->lines;
  phase.block_outputs = block->outputs;
  phase.stacked_rows = nest.reduced[0].extent;
  phase.reasons.emplace_back("planes: the runs of neighbouring outputs are read as one row");
  return true;
}

bool reads_planes(const Phase& phase) {
  return phase.config.schedule == Schedule::columns && phase.stacked_rows > 1 &&
         phase.nest.kept[0].src_stride > 1;
}

}  // namespace clfold::dense
