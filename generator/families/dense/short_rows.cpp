// Short rows on a GPU: the group stages them in local memory, and each work-item folds whole rows.
#include <algorithm>

#include "families/dense/dense.hpp"
#include "plan/key_names.hpp"

namespace clfold::dense {
namespace {

/// Longer short rows would leave most of a group idle, or need a cascade.
constexpr std::int64_t longest_row_bytes = 448;
constexpr std::int64_t longest_rounded_row = 192;

bool has_short_rows(const Phase& phase) {
  const Nest& nest = phase.nest;
  const std::int64_t pitch = nest.kept.front().src_stride;
  return is_short_row(nest, phase.config) && pitch > 0 &&
         pitch / 2 <= nest.reduced.front().extent &&
         pitch <= longest_row_bytes / element_bytes(phase.config);
}

/// Small groups take more loads each, so that the longest row fits. A tile is a vector's worth, but
/// less for a large state of floats, for which the elements left over after a row's last tile cost
/// several times as much.
Unroll unroll_short_rows(const KernelConfig& config, const Policy& policy) {
  const int load_bytes = config.group_size * config.vect_size * element_bytes(config);
  const auto loads = static_cast<int>(ceil_div(longest_row_bytes, load_bytes));
  const bool small_tiles = sources_of(config) > 1 || (rounds(config) && state_bytes(config) >= 16);
  return {std::clamp(loads, policy.short_rows_loads, 32),
          small_tiles ? 4 : std::max(16 / element_bytes(config), 4)};
}

bool pins_allow_staging(const Phase& phase, const Request& request) {
  const Pins& pins = request.pins;
  KernelConfig config = phase.config;
  config.group_size = usual_group_size(info(Schedule::short_rows), request);
  config.vect_size = 16 / element_bytes(config);
  apply_pins(pins, config);
  // The pins are not checked yet, so they may be anything.
  if (std::min(config.group_size, config.vect_size) < 1 || config.group_size > 1024 ||
      config.vect_size > 16)
    return false;
  const int loads =
      pins.full_unroll_factor.value_or(unroll_short_rows(config, request.policy).full);
  const double staged = 1.0 * config.group_size * config.vect_size * loads;
  const bool row_fits = staged >= static_cast<double>(phase.nest.reduced[0].extent);
  const bool stage_fits = staged * element_bytes(config) + 128 <=
                          static_cast<double>(request.target.local_memory_bytes);
  return allow_one_item(pins) && row_fits && stage_fits;
}

bool needs_staging(const Phase& phase) {
  if (!has_short_rows(phase)) return false;
  const Nest& nest = phase.nest;
  const std::int64_t size = element_bytes(phase.config);
  const std::int64_t row = nest.reduced.front().extent * size;
  const std::int64_t pitch = nest.kept.front().src_stride * size;
  // A block holds rows of one run, which must then be enough work for a group.
  constexpr std::int64_t least_run_bytes = 8192;
  if (nest.kept.size() > 1 && nest.kept.front().extent < least_run_bytes / pitch) return false;
  // Staged rows that are a multiple of 64 bytes apart would all start in one or two banks.
  if (pitch % 64 == 0) return false;
  // Rows of a few whole vectors need no staging, unless the state is costly to fold across lanes.
  if (state_bytes(phase.config) > 16) return true;
  return (row | pitch | nest.src_offset() * size) % 16 != 0 || row < (size < 4 ? 64 : 32);
}

std::string_view suits_short_rows(const Phase& phase, const Request& request) {
  const Nest& nest = phase.nest;
  if (!needs_staging(phase) || !pins_allow_staging(phase, request)) return "";
  if (nest.reduced.front().extent == 1 && nest.kept.front().extent > 1)
    return "short_rows: each row is one element";
  return keeps_fastest(nest) ? "" : "short_rows: rows are too short or odd to read one by one";
}

std::int64_t lay_out_short_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (!(is_invariant(config, request) ? is_short_row(phase.nest, config) : has_short_rows(phase))) {
    impossible(
        "schedule short_rows is impossible for this problem: it needs contiguous rows of at "
        "most {} bytes, and {} elements if it rounds, evenly spaced and close together; use rows",
        longest_row_bytes, longest_rounded_row);
  }
  read_by(config, Reading::vectors, request);
  const std::int64_t row = phase.nest.reduced.front().extent;
  const std::int64_t pitch = std::max<std::int64_t>(phase.nest.kept.front().src_stride, 1);
  const std::int64_t per_load = std::int64_t{config.group_size} * config.vect_size;
  const std::int64_t capacity = per_load * config.full_unroll_factor;
  if (capacity < row) {
    impossible(
        "schedule short_rows stages group_size x vect_size x full_unroll_factor = {} elements, "
        "but a row has {}; raise one of them",
        capacity, row);
  }
  const std::int64_t rows = (capacity - row) / pitch + 1;
  // Whole sub-groups of rows keep the stores aligned.
  phase.block_outputs =
      rows - (rows > std::int64_t{4} * config.subgroup_size ? rows % config.subgroup_size : 0);
  return 1;
}

std::int64_t short_rows_bytes(const KernelConfig& config) {
  if (sources_of(config) > 1) return 0;
  return (std::int64_t{config.full_unroll_factor} * config.group_size + 2) * config.vect_size *
         element_bytes(config);
}

/// Launch bounds only slow these kernels, but a large group needs them to fit the registers.
std::optional<int> resident_for_short_rows(const KernelConfig& config, const Policy& policy) {
  return config.group_size <= 256 ? std::nullopt : usual_resident_items(config, policy);
}

void add_row_reader(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const bool staged = sources_of(config) == 1;
  writer.add(staged ? "layers/staged_rows.cl" : "dense/rows_in_place.cl");
  writer.add(Prelude().type("scratch_t", "staging_t"));
  if (staged && fills_words(config.src_types[0], config.vect_size) &&
      fills_words(config.src_types[0], config.tail_unroll_factor))
    writer.add_job("row_words");
}

}  // namespace

bool is_short_row(const Nest& nest, const KernelConfig& config) {
  const NestAxis& row = nest.reduced.front();
  return nest.reduced.size() == 1 && (row.src_stride == 1 || row.extent == 1) &&
         (row.extent <= longest_rounded_row || !rounds(config)) &&
         row.extent <= longest_row_bytes / element_bytes(config);
}

extern constexpr DenseSchedule short_rows_schedule{
    .row = {.id = Schedule::short_rows,
            .name = "short_rows",
            .tile = "TAIL_UNROLL",
            .group_size = &Policy::short_rows_group_size,
            .unroll = unroll_short_rows,
            .local_bytes = short_rows_bytes,
            .resident_items = resident_for_short_rows,
            .blocks = blocks_within_runs},
    .most_kept_rank = 4,
    .suits = suits_short_rows,
    .can_suit = [](const Bounds& bounds) { return bounds.rows || bounds.single; },
    .lay_out = lay_out_short_rows,
    .add_helpers = add_row_reader};

}  // namespace clfold::dense
