// The schedules of a GPU in which a team of work-items holds an output's elements in its registers.
#include <climits>

#include "families/apply/apply.hpp"
#include "write/glue.hpp"

namespace clfold::applying {
namespace {

/// A work-item has no cascade, so its rounds must be few enough to fold accurately.
constexpr std::int64_t most_rounds = 32;

/// Fewer groups than this leave much of a large GPU idle.
constexpr std::int64_t enough_blocks = 128;

std::int64_t rounds_of(const Phase& phase, std::int64_t positions) {
  return ceil_div(positions,
                  std::int64_t{phase.config.local_acc} * phase.config.full_unroll_factor);
}

/// Sets the splits of a launch that only applies. For any other, says whether it should fold too.
bool share_rounds(Phase& phase, const Request& request, std::int64_t rounds) {
  if (is_folded_before(phase.config)) {
    // Eight columns' summaries are too many to load for one round. On an H200, a softmax of long
    // columns of bf16 takes 232 us with four rounds a split, and 375 us with one.
    const bool wide =
        phase.config.schedule == Schedule::apply_columns && phase.config.vect_size > 4;
    phase.splits = std::clamp<std::int64_t>(ceil_div(rounds, wide ? 4 : 1), 1, most_splits);
    return false;
  }
  if (request.pins.global_acc) {
    if (rounds <= most_rounds) return true;
    impossible(
        "global_acc none is impossible: one group cannot fold {} elements accurately; use two_pass",
        volume(phase.nest.reduced));
  }
  // With many rounds, little is still in a cache, and a last wave of long groups leaves units idle.
  if (rounds > 4)
    return rounds <= most_rounds && blocks_of(phase) >= 4 * enough_blocks &&
           !is_invariant(phase.config, request);
  return rounds <= 1 || blocks_of(phase) >= enough_blocks || is_invariant(phase.config, request);
}

/// The same key with another size of group, unless the pins or the target forbid it.
KernelConfig regrouped(const KernelConfig& key, int group_size, const Request& request) {
  KernelConfig wide = key;
  wide.group_size = group_size;
  const bool fits = group_size <= request.target.max_group_size &&
                    local_bytes(wide) <= request.target.local_memory_bytes;
  return fits && !request.pins.group_size && request.target.independent_subgroups ? wide : key;
}

void add_team(KernelWriter& writer, std::string_view holding) {
  const KernelConfig& config = writer.config;
  add_stores(writer);
  const bool plain_words = sources_of(config) == 1 && config.load == Load::aligned &&
                           config.vect_size * element_bytes(config) == 16;
  plain_words ? writer.add_job("last_load") : writer.add("backends/portable/last_load.cl");
  writer.add(generated_section(late_loads(config)));
  writer.add_all({"layers/runs.cl", fmt::format("apply/{}.cl", to_string(config.schedule)),
                  fmt::format("apply/{}.cl", holding), "apply/rounds.cl"});
}

// Rows.

/// The largest teams of the first keys below. On an H200, a softmax of rows of 32 f16 takes 133 us
/// with 2 loads a lane and 153 us with 4, and a layer norm of rows of 4,096 bf16 takes 133 us with
/// 8 and 141 us with 4.
constexpr std::array small_teams{4, 32};

/// From the key that holds the least to the one that holds the most.
std::vector<KernelConfig> row_keys_by(const KernelConfig& sized, const Request& request,
                                      int vect_size) {
  const int loads = request.pins.vect_size.value_or(vect_size) > 1 ? 4 : 16;
  const KernelConfig small = with_loads(sized, request, vect_size, loads);
  if (is_folded_before(sized)) return {small};
  // A layer norm with a weight and a bias takes 173 us with 4 loads there, and 211 us with 8.
  const KernelConfig deep =
      with_loads(sized, request, vect_size, sources_of(sized) > 2 ? loads : 2 * loads);
  // On an H200, quantising blocks of 128 takes 106 us in groups of 128, and 110 us in those of 256.
  const int small_group =
      request.pins.local_acc ? small.group_size : std::min(small.group_size, 128);
  return {regrouped(with_loads(sized, request, vect_size, loads / 2), small_group, request),
          regrouped(small, small_group, request), deep, regrouped(deep, 512, request),
          regrouped(regrouped(deep, 512, request), 1024, request)};
}

std::vector<KernelConfig> row_keys(const KernelConfig& sized, const Request& request) {
  std::vector<KernelConfig> all = row_keys_by(sized, request, widest_gpu_vector(sized, request));
  for (KernelConfig key : std::vector(all)) {
    key.load = Load::unaligned;
    if (is_invariant(sized, request) && key.vect_size > 1) all.push_back(key);
  }
  std::ranges::move(row_keys_by(sized, request, 1), std::back_inserter(all));
  return all;
}

bool lay_out_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  check_vectors(config, request, run.src_stride == 1, "a reduced axis of stride 1");
  const int widest = request.pins.vect_size.value_or(widest_gpu_vector(config, request));
  const bool aligned = has_aligned_runs(phase.nest, widest);
  const bool whole = run.extent % widest == 0;
  const bool invariant = is_invariant(config, request);
  // A work-item folds its elements of the edges in one chain, so those must be few.
  const bool mostly_vectors =
      run.extent >= std::int64_t{widest} * (phase.nest.reduced.size() > 1 ? 64 : 8);
  // Where an edge lies depends on the alignment, which only matters to a launch that folds.
  const bool edgeless = invariant && !is_folded_before(config);
  const bool vectors =
      run.src_stride == 1 && (edgeless ? whole : (whole && aligned) || mostly_vectors);
  // On an H200, a softmax of rows of 50,257 bf16 takes 367 us by single elements, and 220 us in
  // three launches.
  if (edgeless && !whole && mostly_vectors && widest > 4 && run.src_stride == 1 &&
      !request.pins.global_acc)
    return false;
  const std::vector<KernelConfig> keys = row_keys_by(config, request, vectors ? widest : 1);
  std::int64_t positions = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    config = keys[i];
    if (edgeless && !aligned && config.vect_size > 1) config.load = Load::unaligned;
    positions = walk_vectors(phase).positions();
    const int most_lanes =
        std::min(i < small_teams.size() ? small_teams.at(i) : INT_MAX, config.group_size);
    if (positions <= std::int64_t{most_lanes} * config.full_unroll_factor) break;
  }
  // Neighbouring lanes should fill a sector of 32 bytes, if each still has two loads.
  const int least = power_of_two(positions / 2, 32 / (config.vect_size * element_bytes(config)));
  const int needed =
      power_of_two(2 * ceil_div(positions, config.full_unroll_factor) - 1, config.group_size);
  const bool lone = edgeless && config.vect_size == 1 && positions <= longest_lone_share;
  config.local_acc =
      request.pins.local_acc.value_or(lone ? 1 : std::clamp(least, needed, config.group_size));
  phase.block_outputs = config.group_size / config.local_acc;
  const Walk walk = walk_vectors(phase);
  if (!is_folded_before(config) && walk.runs * walk.edge / config.local_acc > 2 * most_rounds)
    return share_rounds(phase, request, most_rounds + 1);
  return share_rounds(phase, request, lone ? 1 : rounds_of(phase, positions));
}

std::int64_t rows_bytes(const KernelConfig& config) {
  return config.group_size / config.subgroup_size * state_bytes(config) +
         std::int64_t{4} * config.group_size;
}

// Columns.

int column_vector(const KernelConfig& config, const Request& request) {
  return power_of_two(64 / state_bytes(config), std::min(widest_gpu_vector(config, request), 4));
}

/// From the key that holds the least to the one that holds the most. The two readings fold in one
/// order.
std::vector<KernelConfig> column_keys_by(KernelConfig sized, const Request& request,
                                         bool together) {
  const int vect_size = column_vector(sized, request);
  if (is_folded_before(sized)) {
    const bool vectors = together && vect_size > 1;
    return {with_loads(sized, request, vectors ? widest_gpu_vector(sized, request) : 1,
                       vectors ? 4 : 16)};
  }
  if (!together) sized.load = Load::apart;
  KernelConfig key = with_loads(sized, request, vect_size, 8);
  while (!request.pins.vect_size && key.vect_size > 1 &&
         local_bytes(key) > request.target.local_memory_bytes)
    key.vect_size /= 2;
  return {key, regrouped(key, 512, request)};
}

/// The keys of fewer columns than usual, for columns that suit no vectors.
std::vector<KernelConfig> deep_column_keys(const KernelConfig& sized, const Request& request) {
  if (is_folded_before(sized) || is_invariant(sized, request) || !request.pins.fields().empty())
    return {};
  if (element_bytes(sized) == 4) {
    const KernelConfig usual = column_keys_by(sized, request, false).front();
    return {with_loads(usual, request, std::min(2, usual.vect_size), 12)};
  }
  if (element_bytes(sized) != 2 || sources_of(sized) > 1) return {};
  const auto single = [&](int loads) { return with_loads(sized, request, 1, loads); };
  return {single(8), single(16), single(32), regrouped(single(16), 512, request)};
}

/// How many lines of whole sub-groups share `count` rows.
int lines_for(const KernelConfig& key, std::int64_t count) {
  return power_of_two(2 * ceil_div(count, key.full_unroll_factor) - 1,
                      std::max(key.group_size / 32, 1));
}

/// The deep key, if any, that reads `count` rows better than the usual key does with `lines`.
std::optional<KernelConfig> choose_deep_key(const KernelConfig& what, const Request& request,
                                            std::int64_t count, int lines) {
  const std::vector<KernelConfig> keys = deep_column_keys(what, request);
  if (keys.empty()) return {};
  const auto holds = [&](const KernelConfig& key, int its_lines) {
    return count <= std::int64_t{its_lines} * key.full_unroll_factor;
  };
  // The usual key may leave many loads of a line empty. On an H200, a softmax of 21 channels of f32
  // takes 143 us with 12 loads, and 154 us with 8.
  if (element_bytes(what) == 4) {
    const int fewer = lines_for(keys[0], count);
    return fewer < lines && holds(keys[0], fewer) ? std::optional(keys[0]) : std::nullopt;
  }
  // Elements of 2 bytes are quickest with one column for each work-item. On an H200, a softmax of
  // 80 channels of bf16 takes 252 us in that way, and 536 us with the usual key.
  constexpr int most_deep_rounds = 8;
  if (count <= 2) return {};
  if (holds(keys[0], 1)) return keys[0];
  if (holds(keys[1], 1)) return keys[1];
  if (holds(keys[2], lines_for(keys[2], count))) return keys[2];
  if (holds(keys[3], most_deep_rounds * lines_for(keys[3], count))) return keys[3];
  return {};
}

std::vector<KernelConfig> column_keys(const KernelConfig& sized, const Request& request) {
  std::vector<KernelConfig> all = column_keys_by(sized, request, true);
  std::ranges::move(column_keys_by(sized, request, false), std::back_inserter(all));
  std::ranges::move(deep_column_keys(sized, request), std::back_inserter(all));
  return all;
}

bool lay_out_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const int widest = column_keys_by(config, request, true).front().vect_size;
  const bool together = nest.kept[0].src_stride == 1 && nest.kept[0].extent % widest == 0 &&
                        nest.src_offset() % widest == 0 && keep_aligned(nest.kept, 1, widest) &&
                        keep_aligned(nest.reduced, 0, widest);
  if (is_folded_before(config))
    check_vectors(config, request, together, "contiguous columns in aligned rows");
  const std::int64_t count = volume(nest.reduced);
  const KernelConfig what = config;
  int lines = 1;
  for (const KernelConfig& key : column_keys_by(config, request, together)) {
    config = key;
    // A line should cover 128 bytes of vectors, or else a sub-group's single elements.
    const bool narrow = together && !is_invariant(config, request);
    const int most =
        std::max(narrow ? config.group_size * config.vect_size * element_bytes(config) / 128
                        : config.group_size / 32,
                 1);
    lines = power_of_two(2 * ceil_div(count, config.full_unroll_factor) - 1,
                         std::min(most, config.group_size));
    if (count <= std::int64_t{lines} * config.full_unroll_factor) break;
  }
  if (const auto deep = together ? std::nullopt : choose_deep_key(what, request, count, lines)) {
    config = *deep;
    lines = lines_for(config, count);
  }
  const std::int64_t vectors = ceil_div(volume(nest.kept), config.vect_size);
  if (is_folded_before(config))
    lines = config.group_size /
            static_cast<int>(std::min<std::int64_t>({vectors, 64, config.group_size}));
  config.local_acc = request.pins.local_acc.value_or(lines);
  phase.block_outputs =
      std::min<std::int64_t>(config.group_size / config.local_acc, vectors) * config.vect_size;
  return share_rounds(phase, request, rounds_of(phase, count));
}

std::int64_t columns_bytes(const KernelConfig& config) {
  return is_folded_before(config) ? 0 : matrix_bytes(config) * config.vect_size;
}

}  // namespace

constexpr ApplySchedule rows_schedule{
    .row = {.id = Schedule::apply_rows,
            .name = "apply_rows",
            .local_acc = ScheduleRow::power_of_two,
            .tile = "(VECT_SIZE > 1 ? VECT_SIZE : 4)",
            .local_bytes = rows_bytes,
            .check =
                [](const KernelConfig& config) { check_lanes(config, 64 * config.subgroup_size); }},
    .suits = [](const Nest&, const KernelConfig&, const Request&) { return true; },
    .keys = row_keys,
    .lay_out = lay_out_rows,
    .walk = walk_vectors,
    .write = [](KernelWriter& writer) { add_team(writer, "packets"); }};

constexpr ApplySchedule columns_schedule{
    .row = {.id = Schedule::apply_columns,
            .name = "apply_columns",
            .columns = true,
            .local_acc = ScheduleRow::any_number,
            .tile = "4",
            .local_bytes = columns_bytes},
    .suits = [](const Nest& nest, const KernelConfig&,
                const Request&) { return keeps_fastest(nest); },
    .keys = column_keys,
    .lay_out = lay_out_columns,
    .write =
        [](KernelWriter& writer) {
          add_team(writer, writer.config.load == Load::apart ? "apart" : "packets");
        }};

}  // namespace clfold::applying
