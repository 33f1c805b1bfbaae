// Short rows on a GPU, which pass through local memory on their way in and out.
#include "families/apply/apply.hpp"

namespace clfold::applying {
namespace {

constexpr std::int64_t longest_row = 128;  // for one work-item, which has no cascade

std::int64_t capacity_of(const KernelConfig& config) {
  return std::int64_t{config.group_size} * config.vect_size * config.full_unroll_factor;
}

std::int64_t short_rows_bytes(const KernelConfig& config) {
  return (capacity_of(config) + 2 * std::int64_t{config.vect_size}) *
         (element_bytes(config) + static_cast<std::int64_t>(size_of(config.outputs[0].dst_type)));
}

bool has_short_rows(const Nest& nest, const KernelConfig& config) {
  const NestAxis& row = nest.reduced.front();
  const NestAxis& rows = nest.kept.front();
  return sources_of(config) == 1 && nest.kept.size() == 1 && nest.reduced.size() == 1 &&
         row.extent >= 1 && row.extent <= longest_row &&
         (row.extent == 1 ||
          (row.src_stride == 1 && row.dst_strides[0] == 1 && row.index_stride >= 0)) &&
         rows.src_stride == row.extent && rows.dst_strides[0] == row.extent;
}

std::vector<KernelConfig> short_row_keys(const KernelConfig& sized, const Request& request) {
  if (is_folded_before(sized) || sources_of(sized) > 1 || sized.kept_rank > 1) return {};
  const int of_results = 16 / static_cast<int>(size_of(sized.outputs[0].dst_type));
  std::vector<KernelConfig> all;
  for (const int loads : {4, 8}) {
    KernelConfig key =
        with_loads(sized, request, std::min(widest_gpu_vector(sized, request), of_results), loads);
    while (!request.pins.full_unroll_factor && key.full_unroll_factor > 1 &&
           local_bytes(key) > request.target.local_memory_bytes)
      key.full_unroll_factor /= 2;
    all.push_back(key);
  }
  return all;
}

bool suits_short_rows(const Nest& nest, const KernelConfig& what, const Request& request) {
  if (!has_short_rows(nest, what) || !request.pins.fields().empty() ||
      request.target.max_group_size < 64)
    return false;
  const std::int64_t length = nest.reduced.front().extent;
  const int vect_size = widest_gpu_vector(what, request);
  if (is_invariant(what, request)) return length % vect_size != 0 && length <= longest_lone_share;
  // Rows of whole vectors need no staging, and longer rows would leave most of a group idle.
  return (length % vect_size != 0 || length <= 4) && length < std::int64_t{16} * vect_size;
}

bool lay_out_short_rows(Phase& phase, const Request& request) {
  const std::vector<KernelConfig> keys = short_row_keys(phase.config, request);
  const std::int64_t length = phase.nest.reduced.front().extent;
  if (keys.empty() || !has_short_rows(phase.nest, phase.config) ||
      length > capacity_of(keys.front())) {
    impossible(
        "schedule apply_short_rows is impossible here: it takes one launch, and one source whose "
        "rows of up to {} elements lie end to end, as their results do; use apply_rows",
        longest_row);
  }
  const bool busy = capacity_of(keys.front()) / length >= keys.front().group_size / 2;
  phase.config = busy ? keys.front() : keys.back();
  phase.block_outputs = capacity_of(phase.config) / length;
  return true;
}

}  // namespace

constexpr ApplySchedule short_rows_schedule{
    .row = {.id = Schedule::apply_short_rows,
            .name = "apply_short_rows",
            .tile = "4",
            .group_size = &Policy::short_rows_group_size,
            .local_bytes = short_rows_bytes,
            .resident_items = [](const KernelConfig&, const Policy&) -> std::optional<int> {
              return 0;
            }},
    .suits = suits_short_rows,
    .keys = short_row_keys,
    .lay_out = lay_out_short_rows,
    .write = [](KernelWriter& writer) {
      add_stores(writer);
      writer.add_all({"layers/staged_rows.cl", "apply/apply_short_rows.cl"});
    }};

}  // namespace clfold::applying
