// Order batch_invariant. All that decides the order of folding then follows from the reduced axes,
// and from whether a kept axis is faster than they are. The kept extents decide only how outputs
// are dealt to groups.
#include "families/dense/dense.hpp"

namespace clfold::dense {
namespace {

Schedule invariant_schedule(const Nest& nest, const KernelConfig& what, const Request& request) {
  const std::int64_t count = volume(nest.reduced);
  const bool alone = allow_one_item(request.pins) && !request.pins.vect_size && count > 0;
  if (keeps_fastest(nest)) {
    if (request.target.cpu) return Schedule::columns_cpu;
    return alone && count <= request.policy.most_rows_for_one_item ? Schedule::short_columns
                                                                   : Schedule::columns;
  }
  const bool one_run = alone && nest.reduced.size() == 1 && nest.reduced[0].src_stride == 1;
  // short_rows_cpu folds the shortest rows in two orders, as their pitch allows.
  if (request.target.cpu)
    return one_run && count > 4 && count <= 64 ? Schedule::short_rows_cpu : Schedule::rows_cpu;
  const std::int64_t bytes = count * element_bytes(what);
  const bool odd = bytes % 16 != 0 || bytes < (element_bytes(what) < 4 ? 64 : 32);
  return one_run && odd && is_short_row(nest, what) ? Schedule::short_rows : Schedule::rows;
}

}  // namespace

Request invariant_request(const Nest& nest, const KernelConfig& what, Request request) {
  Pins& pins = request.pins;
  if (pins.global_acc == GlobalAcc::ordered || pins.global_acc == GlobalAcc::atomic) {
    impossible("global_acc {} is impossible with order batch_invariant; use none or two_pass",
               to_string(*pins.global_acc));
  }
  if (!pins.schedule) pins.schedule = invariant_schedule(nest, what, request);
  return request;
}

int invariant_lines(const Phase& phase) {
  const KernelConfig& config = phase.config;
  const int narrowest = config.load == Load::states ? 4 : 16;
  return power_of_two(volume(phase.nest.reduced) / config.full_unroll_factor /
                          (config.load == Load::states ? 1 : 4),
                      std::max(config.group_size / narrowest, 1));
}

std::int64_t invariant_splits(const KernelConfig& config, std::int64_t steps) {
  const ScheduleRow& schedule = info(config.schedule);
  if (schedule.devices == ScheduleRow::cpus) return std::min<std::int64_t>(steps / 512, 256);
  return std::min<std::int64_t>(steps / (schedule.columns ? 16 : 8), 2048);
}

}  // namespace clfold::dense
