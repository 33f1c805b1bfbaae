// The schedules of a CPU, which fold some elements and then read them again from the cache.
#include "families/apply/apply.hpp"
#include "families/loop_limit.hpp"

namespace clfold::applying {
namespace {

constexpr std::int64_t longest_short_row = 256;  // longer rows would need a cascade

/// Beyond these, a second-level cache no longer holds what is read again.
constexpr std::int64_t longest_row_bytes = 1 << 20;
constexpr std::int64_t longest_column = 1024;

KernelConfig cpu_key(const KernelConfig& sized, const Request& request, bool vectors) {
  return with_loads(sized, request,
                    vectors ? info(sized.schedule).widest_vector(sized, request) : 1, 8);
}

std::vector<KernelConfig> cpu_keys(const KernelConfig& sized, const Request& request) {
  return {cpu_key(sized, request, true), cpu_key(sized, request, false)};
}

/// `axis` is the one that the lanes run along. A block is a multiple of `unit` outputs.
bool lay_out_cpu(Phase& phase, const Request& request, const NestAxis& axis, std::int64_t unit,
                 bool stays_in_cache) {
  KernelConfig& config = phase.config;
  const bool vectors = axis.src_stride == 1 || sources_of(config) > 1;
  check_vectors(config, request, vectors, "an axis of stride 1");
  config = cpu_key(config, request, vectors);
  const std::int64_t outputs = volume(phase.nest.kept);
  const std::int64_t count = std::max<std::int64_t>(volume(phase.nest.reduced), 1);
  const std::int64_t groups = grid_size(config, request.target);
  phase.block_outputs =
      round_up(std::max(ceil_div(outputs, groups), least_cpu_elements / count), unit);
  const std::int64_t for_limit = fit_loop_limit(phase, request.target, 2 * count);
  if (!is_folded_before(config))
    return request.pins.global_acc || (stays_in_cache && for_limit == 1);
  const std::int64_t worthwhile = count / ceil_div(least_cpu_elements, unit);
  phase.splits = std::min(
      std::max(std::min(ceil_div(groups, blocks_of(phase)), worthwhile), for_limit), most_splits);
  return false;
}

bool lay_out_rows_cpu(Phase& phase, const Request& request) {
  const bool cached = volume(phase.nest.reduced) <= longest_row_bytes / element_bytes(phase.config);
  return lay_out_cpu(phase, request, phase.nest.reduced.front(), 1, cached);
}

bool lay_out_columns_cpu(Phase& phase, const Request& request) {
  const NestAxis& columns = phase.nest.kept.front();
  return lay_out_cpu(phase, request, columns, std::min(columns.extent, strip_columns(phase.config)),
                     volume(phase.nest.reduced) <= longest_column);
}

bool has_short_rows(const Nest& nest) {
  return nest.reduced.size() == 1 && nest.reduced[0].src_stride == 1 &&
         nest.reduced[0].extent <= longest_short_row;
}

bool lay_out_short_rows_cpu(Phase& phase, const Request& request) {
  if (!has_short_rows(phase.nest) || is_folded_before(phase.config)) {
    impossible(
        "schedule apply_short_rows_cpu is impossible here: it takes one launch, and contiguous "
        "rows of 1 to {} elements; use apply_rows_cpu",
        longest_short_row);
  }
  return lay_out_cpu(phase, request, phase.nest.reduced.front(), cpu_lanes, true);
}

void add_cpu_files(KernelWriter& writer, std::string_view folding) {
  const KernelConfig& config = writer.config;
  writer.add_cpu_layer();
  if (rounds_to_16_bits(config) && config.vect_size % 8 == 0)
    writer.add_job(fmt::format("store_{}", to_string(config.outputs[0].dst_type)));
  writer.add_all({fmt::format("layers/cpu/{}.cl", folding), "apply/cpu/lanes.cl",
                  fmt::format("apply/cpu/{}.cl", to_string(config.schedule))});
}

}  // namespace

constexpr ApplySchedule columns_cpu_schedule{
    .row =
        for_cpus({.id = Schedule::apply_columns_cpu, .name = "apply_columns_cpu", .columns = true}),
    .suits = [](const Nest& nest, const KernelConfig&,
                const Request&) { return keeps_fastest(nest); },
    .keys = cpu_keys,
    .lay_out = lay_out_columns_cpu,
    .write = [](KernelWriter& writer) { add_cpu_files(writer, "strip"); }};

constexpr ApplySchedule short_rows_cpu_schedule{
    .row = for_cpus(
        {.id = Schedule::apply_short_rows_cpu, .name = "apply_short_rows_cpu", .transposes = true}),
    .suits =
        [](const Nest& nest, const KernelConfig&, const Request& request) {
          return has_short_rows(nest) && request.pins.global_acc != GlobalAcc::two_pass;
        },
    .keys =
        [](const KernelConfig& sized, const Request& request) {
          return is_folded_before(sized) ? std::vector<KernelConfig>()
                                         : std::vector{cpu_key(sized, request, true)};
        },
    .lay_out = lay_out_short_rows_cpu,
    .write = [](KernelWriter& writer) { add_cpu_files(writer, "short_rows"); }};

constexpr ApplySchedule rows_cpu_schedule{
    .row = for_cpus({.id = Schedule::apply_rows_cpu, .name = "apply_rows_cpu"}),
    .suits = [](const Nest&, const KernelConfig&, const Request&) { return true; },
    .keys = cpu_keys,
    .lay_out = lay_out_rows_cpu,
    .write = [](KernelWriter& writer) { add_cpu_files(writer, "row"); }};

}  // namespace clfold::applying
