// The keys among which the dense planner chooses: a schedule, ranks, a way to read, and a merge.

#include "families/dense/dense.hpp"
#include "plan/key_check.hpp"

namespace clfold::dense {
namespace {

/// Lists each way to read, for a key that has its schedule and ranks.
void list_readings(KernelConfig config, std::size_t kept_rank, const Request& request,
                   KeyList& keys) {
  if (!if_possible([&] { choose_group(config, request); })) return;
  for (const Reading reading : {Reading::vectors, Reading::elements, Reading::unaligned_vectors,
                                Reading::elements_apart, Reading::words}) {
    if (!can_read(config, reading, request)) continue;
    KernelConfig reader = config;
    read_by(reader, reading, request);
    generalise_ranks(reader, request);
    list_like(reader, kept_rank, request, keys);
  }
}

void list_ranks(KernelConfig config, const Bounds& bounds, const Request& request, KeyList& keys) {
  const Pins& pins = request.pins;
  for (std::size_t kept = 1; kept <= bounds.kept_rank; ++kept) {
    for (std::size_t reduced = config.padding_bits != 0 ? 2 : 1; reduced <= bounds.reduced_rank;
         ++reduced) {
      for (const int index_bits : {config.padding_bits >> 32 != 0 ? 64 : 32, 64}) {
        config.index_bits = pins.index_bits.value_or(index_bits);
        choose_ranks(config, kept, reduced, request);
        if (pins.schedule || is_invariant(config, request) ||
            config.kept_rank <= schedule_of(config).most_kept_rank)
          list_readings(config, kept, request, keys);
      }
    }
  }
}

}  // namespace

bool can_read(const KernelConfig& config, Reading reading, const Request& request) {
  const bool one_item = config.schedule == Schedule::short_columns;
  const bool common = config.src_types.size() == 1 && config.index_bits == 32;
  const auto width = [&] {
    return request.pins.vect_size.value_or(info(config.schedule).widest_vector(config, request));
  };
  switch (reading) {
    case Reading::vectors: return !one_item || common;
    case Reading::elements: return schedule_of(config).splits;
    case Reading::elements_apart: return one_item;
    case Reading::unaligned_vectors:
      if (config.schedule == Schedule::rows) return is_invariant(config, request) && width() > 1;
      return common && (one_item || has_all_column_forms(config)) && width() > 1;
    case Reading::words: break;
  }
  return common && has_all_column_forms(config) && config.kept_rank > 1 &&
         !request.pins.vect_size && element_bytes(config) < 4 &&
         width() * element_bytes(config) > 4;
}

void read_by(KernelConfig& config, Reading reading, const Request& request) {
  if (reading == Reading::unaligned_vectors) config.load = Load::unaligned;
  if (reading == Reading::elements_apart) config.load = Load::apart;
  set_loads(config, request,
            reading == Reading::elements ? 1
            : reading == Reading::words  ? 4 / element_bytes(config)
                                         : info(config.schedule).widest_vector(config, request));
  if (config.schedule != Schedule::columns || config.load == Load::states ||
      !is_invariant(config, request))
    return;
  // How columns are read depends on the batch, so the unroll factors must not depend on that.
  const bool several = sources_of(config) > 1;
  config.full_unroll_factor = request.pins.full_unroll_factor.value_or(several ? 4 : 8);
  config.tail_unroll_factor = request.pins.tail_unroll_factor.value_or(several ? 2 : 4);
}

void choose_reading(Phase& phase, const Request& request, bool worthwhile, bool possible,
                    std::string_view need) {
  const std::optional<int> pin = request.pins.vect_size;
  if (pin.value_or(1) > 1 && !possible) {
    impossible("vect_size {} is impossible for this problem: schedule {} needs {}; use 1", *pin,
               to_string(phase.config.schedule), need);
  }
  read_by(phase.config, possible && worthwhile ? Reading::vectors : Reading::elements, request);
  if (!pin && phase.config.vect_size == 1)
    phase.reasons.emplace_back("single elements: the layout does not suit vector loads");
}

void generalise_ranks(KernelConfig& config, const Request& request) {
  if (request.policy.even_ranks != 0) return;
  if (config.schedule == Schedule::short_columns && config.index_bits == 32) {
    config.kept_rank = std::max(config.kept_rank, 4);
    if (config.load == Load::apart) config.reduced_rank = config.kept_rank;
  }
  const DenseSchedule& schedule = schedule_of(config);
  if (config.vect_size > 1 || !schedule.splits || schedule.row.devices == ScheduleRow::cpus) return;
  config.kept_rank = config.reduced_rank =
      config.index_bits == 32 && config.kept_rank <= 4 ? 4 : max_rank;
}

std::vector<Merge> merges_of(const KernelConfig& config, const Request& request) {
  if (!request.target.groups_synchronize)
    return {{GlobalAcc::two_pass, "two_pass: this target promises no ordering between groups"}};
  if (applies(config)) return {{GlobalAcc::two_pass, "two_pass: the workspace holds no zeros"}};
  if (is_invariant(config, request))
    return {{GlobalAcc::two_pass, "two_pass: the order of merging must not depend on the batch"}};
  const bool has_atomics = atomic_obstacle(config, request.target).empty();
  if (has_atomics && (!is_fixed(request.order) || !rounds(config)))
    return {{GlobalAcc::atomic, "atomic: groups accumulate into cells, in one launch"}};
  std::vector<Merge> merges{
      {GlobalAcc::ordered, has_atomics ? "ordered: the result must not depend on timing"
                                       : "ordered: this state has no atomic form on this target"}};
  if (has_all_column_forms(config) && config.vect_size > 1)
    merges.push_back(
        {GlobalAcc::two_pass, "two_pass: the states are too many for one group to fold quickly"});
  return merges;
}

KernelConfig second_pass_key(KernelConfig first, std::size_t kept_rank, const Request& request) {
  first.schedule = request.target.cpu ? Schedule::columns_cpu : Schedule::columns;
  first.padding_bits = 0;
  // The pass is brief, so its kernel for several kept axes serves for one too.
  if (!request.target.cpu && first.index_bits == 32)
    kept_rank = std::max<std::size_t>(kept_rank, 2);
  choose_ranks(first, kept_rank, 1, {request.target, {.index_bits = first.index_bits}});
  return key_for_states(first, request);
}

void list_like(const KernelConfig& main, std::size_t kept_rank, const Request& request,
               KeyList& keys) {
  // Whether groups share outputs depends on the number of compute units.
  std::vector<Merge> merges{{main.global_acc, ""}};
  if (!request.pins.global_acc && schedule_of(main).splits) {
    merges = merges_of(main, request);
    merges.insert(merges.begin(), {GlobalAcc::none, ""});
  }
  for (const Merge& merge : merges) {
    KernelConfig config = main;
    set_merge(config, merge.how);
    keys.add(config);
    if (config.emit == Emit::states) keys.add(second_pass_key(config, kept_rank, request));
  }
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (what.grouping != Grouping::axes || what.load == Load::states) return;
  for (const DenseSchedule* schedule : table()) {
    const std::optional<Schedule> pin = request.pins.schedule;
    if (!schedule->row.runs_on(request.target) ||
        (pin ? pin != schedule->row.id
             : !schedule->can_suit(bounds) && !is_invariant(what, request)))
      continue;
    KernelConfig config = what;
    config.schedule = schedule->row.id;
    for (const std::uint64_t padding_bits : bounds.padding_bits) {
      config.padding_bits = padding_bits;
      list_ranks(config, bounds, request, keys);
    }
  }
}

}  // namespace clfold::dense
