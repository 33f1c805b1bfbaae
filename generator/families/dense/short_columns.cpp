// Short columns on a GPU. Each work-item folds whole columns, which lie either side by side or
// apart.
#include <algorithm>
#include <numeric>

#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

/// Longer columns would need a cascade.
constexpr std::int64_t longest_short_column = 128;

int short_columns_at_once(const KernelConfig& config, const Request& request) {
  const int widest = widest_gpu_vector(config, request);
  if (config.load == Load::apart)
    return std::min(widest, power_of_two(64 / state_bytes(config), 4));
  // A work-item's results fill at most one sector, or neighbours' stores would lie far apart.
  const int by_results = 32 / static_cast<int>(size_of(config.outputs[0].dst_type));
  return std::min(widest, power_of_two(128 / state_bytes(config), by_results));
}

std::int64_t short_column_blocks(const Phase& phase) {
  if (phase.config.load == Load::apart) return even_blocks(phase);
  const std::int64_t rows = volume(phase.nest.kept) / phase.nest.kept.front().extent;
  return ceil_div(rows * row_vectors(phase), phase.config.group_size);
}

/// Columns lie together only if a vector can be read from a row, and its results are neighbours
/// too.
Reading reading_for(Phase phase, const Request& request) {
  KernelConfig& config = phase.config;
  config.schedule = Schedule::short_columns;
  if (!can_read(config, Reading::vectors, request)) return Reading::elements_apart;
  read_by(config, Reading::vectors, request);
  const NestAxis& columns = phase.nest.kept.front();
  if (config.vect_size <= 1 || columns.src_stride != 1 || columns.dst_strides[0] != 1 ||
      columns.extent < config.vect_size ||
      volume(phase.nest.kept) / columns.extent * row_vectors(phase) >
          largest_32_bit_index / config.vect_size)
    return Reading::elements_apart;
  const bool aligned =
      columns.extent % config.vect_size == 0 && rows_to_stack(phase, config.vect_size) == 1;
  return aligned ? Reading::vectors : Reading::unaligned_vectors;
}

/// Whether each output's elements lie in several runs that are too short or odd to share as rows.
bool has_scraps(const Phase& phase) {
  const NestAxis& run = phase.nest.reduced.front();
  const std::int64_t bytes = run.extent * element_bytes(phase.config);
  return phase.nest.reduced.size() > 1 && phase.nest.kept.front().src_stride <= 2 * run.extent &&
         bytes < (bytes % 16 == 0 ? 32 : 64);
}

std::string_view suits_short_columns(const Phase& phase, const Request& request) {
  constexpr std::int64_t least_outputs = 1 << 17;  // a full block for each unit of a large GPU
  const Nest& nest = phase.nest;
  if (!allow_one_item(request.pins) || volume(nest.reduced) > longest_short_column ||
      volume(nest.kept) < least_outputs)
    return "";
  if (!keeps_fastest(nest)) {
    return has_scraps(phase) && !request.pins.vect_size
               ? "short_columns: many outputs, of a few short runs each"
               : "";
  }
  const int widest = widest_gpu_vector(phase.config, request);
  // The columns schedule takes unaligned vectors where a row has several.
  const bool vectors = rows_to_stack(phase, widest) == 1 ||
                       (phase.config.src_types.size() == 1 && phase.config.index_bits == 32 &&
                        nest.kept.front().src_stride == 1 && row_columns(phase) / 4 >= widest);
  if (!vectors) return "short_columns: many short columns, in rows that do not suit vectors";
  if (request.pins.vect_size || volume(nest.reduced) > request.policy.most_rows_for_one_item)
    return "";
  const bool reads_well =
      element_bytes(phase.config) >= 4 || reading_for(phase, request) != Reading::elements_apart;
  return reads_well ? "short_columns: the columns are too short to share" : "";
}

std::int64_t lay_out_short_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (volume(phase.nest.reduced) > longest_short_column ||
      (volume(phase.nest.kept) == 1 && !is_invariant(config, request))) {
    impossible(
        "schedule short_columns is impossible for this problem: it needs several outputs, of at "
        "most {} elements each; use columns",
        longest_short_column);
  }
  read_by(config, reading_for(phase, request), request);
  phase.block_outputs = std::int64_t{config.group_size} * config.vect_size;
  return 1;
}

void add_column_reader(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  if (config.load == Load::apart) return writer.add("dense/short_columns/apart.cl");
  const bool plain = config.outputs.size() == 1 && config.result_rank == 0 && !applies(config);
  writer.add("dense/short_columns/together.cl");
  writer.add(plain ? "dense/short_columns/results_by_words.cl" : "dense/short_columns/results.cl");
}

}  // namespace

extern constexpr DenseSchedule short_columns_schedule{
    .row = {.id = Schedule::short_columns,
            .name = "short_columns",
            .columns = true,
            .tile = "FULL_UNROLL",
            .widest_vector = short_columns_at_once,
            .unroll =
                [](const KernelConfig&, const Policy&) {
                  return Unroll{4, 1};
                },
            .blocks = short_column_blocks},
    .most_kept_rank = 4,
    .suits = suits_short_columns,
    .can_suit = [](const Bounds& bounds) { return bounds.columns || bounds.planes; },
    .lay_out = lay_out_short_columns,
    .add_helpers = add_column_reader};

std::int64_t row_vectors(const Phase& phase) {
  const std::int64_t columns = phase.nest.kept.front().extent;
  const int width = phase.config.vect_size;
  const bool one_row = phase.nest.kept.size() == 1;
  return ceil_div(columns + (one_row ? 0 : width - std::gcd<std::int64_t>(columns, width)), width);
}

}  // namespace clfold::dense
