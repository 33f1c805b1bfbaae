// Short columns on a GPU, in rows that do not suit vectors. Each work-item folds whole columns.
#include <algorithm>

#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

/// Longer columns would need a cascade.
constexpr std::int64_t longest_short_column = 128;

int short_columns_at_once(const KernelConfig& config, const Request& request) {
  return std::min(widest_gpu_vector(config, request), power_of_two(64 / state_bytes(config), 4));
}

std::string_view suits_short_columns(const Phase& phase, const Request& request) {
  constexpr std::int64_t least_outputs = 1 << 17;  // a full block for each unit of a large GPU
  const Nest& nest = phase.nest;
  if (!keeps_fastest(nest) || !allow_one_item(request.pins) ||
      volume(nest.reduced) > longest_short_column || volume(nest.kept) < least_outputs)
    return "";
  const int widest = widest_gpu_vector(phase.config, request);
  // Unaligned vectors are faster, where a row has several.
  const bool vectors = phase.config.src_types.size() == 1 && phase.config.index_bits == 32 &&
                       nest.kept.front().src_stride == 1 && row_columns(phase) / 4 >= widest;
  if (vectors || rows_to_stack(phase, widest) == 1) return "";
  return "short_columns: many short columns, in rows that do not suit vectors";
}

std::int64_t lay_out_short_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (volume(phase.nest.reduced) > longest_short_column || volume(phase.nest.kept) == 1) {
    impossible(
        "schedule short_columns is impossible for this problem: it needs several outputs, of at "
        "most {} elements each; use columns",
        longest_short_column);
  }
  read_by(config, Reading::vectors, request);
  phase.block_outputs = std::int64_t{config.group_size} * config.vect_size;
  return 1;
}

}  // namespace

extern constexpr DenseSchedule short_columns_schedule{
    .row = {.id = Schedule::short_columns,
            .name = "short_columns",
            .columns = true,
            .loads_vectors = false,
            .tile = "FULL_UNROLL",
            .widest_vector = short_columns_at_once,
            .unroll =
                [](const KernelConfig&, const Policy&) {
                  return Unroll{4, 1};
                }},
    .most_kept_rank = 4,
    .suits = suits_short_columns,
    .can_suit = [](const Bounds& bounds) { return bounds.columns; },
    .lay_out = lay_out_short_columns};

}  // namespace clfold::dense
