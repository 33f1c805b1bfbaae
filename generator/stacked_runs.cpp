#include "stacked_runs.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "nest.hpp"
#include "planner.hpp"

namespace clfold {
namespace {

bool has_neighbouring_runs(const Phase& phase) {
  const Nest& nest = phase.nest;
  const NestAxis& run = nest.reduced[0];
  const NestAxis& outputs = nest.kept[0];
  return phase.config.src_types.size() == 1 && nest.padding_bits == 0 && nest.reduced.size() > 1 &&
         run.src_stride == 1 && run.extent > 1 && volume(nest.reduced) > 0 &&
         outputs.src_stride >= run.extent && outputs.src_stride / 2 <= run.extent &&
         faster(outputs, nest.reduced[1]);
}

/// From the first element of so many outputs' runs to the last.
std::int64_t span_of(const Nest& nest, std::int64_t outputs) {
  return (outputs - 1) * nest.kept[0].src_stride + nest.reduced[0].extent;
}

/// The fewest outputs whose runs make whole aligned vectors, or 0 if no number will do.
std::int64_t aligned_outputs(const Nest& nest, int vect_size) {
  const std::int64_t run = nest.reduced[0].extent;
  const std::int64_t outputs = vect_size / std::gcd<std::int64_t>(run, vect_size);
  const bool aligned = nest.kept[0].src_stride == run && nest.kept[0].extent % outputs == 0 &&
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

bool suits_stacked_runs(const Phase& phase, const Target& target, const Pins& pins) {
  // These pins would mean one thing to rows and another to columns.
  if (!has_neighbouring_runs(phase) || pins.group_size || pins.vect_size || pins.local_acc)
    return false;
  Phase trial = phase;
  trial.config.vect_size = widest_gpu_vector(phase.config, target);
  const Walk as_rows = walk_vectors(trial);
  const std::int64_t run = phase.nest.reduced[0].extent;
  const std::int64_t bytes = run * element_bytes(phase.config);
  // The runs must be enough to pay for folding each across work-items. On an H100, the variance of
  // bf16 runs of 49 is at 81% of the ceiling so with 64 runs, 57% with 16 and 22% with 6; by rows,
  // at 42%, 53% and 66%. Rows that are whole vectors are slow only if they are short and very many.
  if (as_rows.edge > 0 ? as_rows.runs < run / 4 : bytes > 128 || as_rows.runs < 1024) return false;
  trial.config.schedule = Schedule::columns;
  choose_group(trial.config, target, {});
  if (!stack_runs(trial, {target, {}})) return false;
  // Long runs lose little at their edges, and may leave much of a group idle here: runs of 361 bf16
  // are at 68% so, and at 78% by rows.
  const std::int64_t busy = trial.config.local_acc * span_of(trial.nest, trial.block_outputs);
  return bytes <= 512 ||
         5 * busy >= std::int64_t{4} * trial.config.group_size * trial.config.vect_size;
}

bool stack_runs(Phase& phase, const Request& request) {
  if (!has_neighbouring_runs(phase) || !has_all_column_forms(phase.config)) return false;
  const Nest& nest = phase.nest;
  KernelConfig config = phase.config;
  const bool backwards = nest.reduced[1].index_stride < 0;
  choose_ranks(config, nest.kept.size(),
               std::max<std::size_t>(nest.reduced.size() - 1, backwards ? 2 : 1), request.pins);
  set_loads(config, request, widest_column_vector(config, request.target));
  if (config.vect_size == 1) return false;

  const int room = config.group_size / request.pins.local_acc.value_or(1) * config.vect_size;
  const std::int64_t unit = aligned_outputs(nest, config.vect_size);
  const bool aligned = unit > 0 && span_of(nest, unit) <= room;
  if (!aligned) load_unaligned(config, request);
  const std::optional<Block> block = choose_block(nest, config, request.pins, aligned ? unit : 1);
  if (!block) return false;

  phase.config = config;
  phase.config.local_acc = block->lines;
  phase.block_outputs = block->outputs;
  phase.stacked_rows = nest.reduced[0].extent;
  phase.reasons.emplace_back("stacked runs: those of neighbouring outputs are read as one row");
  return true;
}

bool stacks_runs(const Phase& phase) {
  return phase.config.schedule == Schedule::columns && phase.stacked_rows > 1 &&
         phase.nest.kept[0].src_stride > 1;
}

}  // namespace clfold
