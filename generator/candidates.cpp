#include "candidates.hpp"

#include <algorithm>
#include <clfold/error.hpp>

#include "blocks.hpp"
#include "descriptor.hpp"
#include "key_check.hpp"
#include "launch.hpp"
#include "lists.hpp"
#include "nest.hpp"
#include "operators.hpp"
#include "partials.hpp"
#include "planner.hpp"
#include "ragged_planner.hpp"
#include "schedules.hpp"

namespace clfold {
namespace {

using Keys = std::vector<KernelConfig>;

void add_once(Keys& keys, const KernelConfig& key) {
  if (std::ranges::count(keys, key) == 0) keys.push_back(key);
}

/// Skips what the planner would refuse.
template <class Action>
void if_possible(Action action) {
  try {
    action();
  } catch (const Error&) {
    return;
  }
}

/// What holds for every nest of a problem.
struct Bounds {
  std::size_t kept_rank = 1;
  std::size_t reduced_rank = 1;
  bool rows = true;  ///< whether the fastest axis can be a reduced one
  bool columns = true;
  bool single = true;  ///< whether each output can fold one element, which makes short rows
  bool runs = true;    ///< whether columns can stack the runs of a reduced axis
};

Bounds bounds_of(const ReductionDesc& desc, bool mapped) {
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  bool dense =
      desc.src.strides.empty() && desc.src.layout.empty() && desc.more_inputs.empty() && !mapped;
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    dense = dense && desc.output(i).dst.strides.empty() && desc.output(i).dst.layout.empty();
  std::array<std::size_t, 2> ranks{};
  ranks.fill(source_blocks(desc));
  std::optional<std::size_t> last;
  bool can_be_empty = false;
  bool single = true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const bool merges = dense && last && reduced[*last] == reduced[axis];
    if (!merges) ++ranks[reduced[axis] ? 1 : 0];
    can_be_empty = can_be_empty || (reduced[axis] && shape[axis] <= 0);
    single = single && (!reduced[axis] || shape[axis] == any_extent);
    last = axis;
  }
  bool can_run_backwards = false;
  for (std::size_t i = 0; i < desc.input_count(); ++i)
    can_run_backwards |=
        std::ranges::any_of(desc.input(i).strides, [](std::int64_t stride) { return stride < 0; });
  const bool last_is_fastest = dense && last && shape[*last] > 1;
  return {.kept_rank = std::max<std::size_t>(ranks[0], 1),
          .reduced_rank = std::max<std::size_t>(ranks[1], can_run_backwards ? 2 : 1),
          .rows = !last_is_fastest || reduced[*last],
          .columns = ranks[0] > 0 && (!last_is_fastest || !reduced[*last] || can_be_empty),
          .single = single,
          .runs = ranks[0] > 0 && ranks[1] > 1 && desc.more_inputs.empty()};
}

class Lister {
 public:
  Lister(const Problem& problem, const Target& target) : problem_(problem), target_(target) {}

  Keys for_one_size() {
    const Plan planned = plan(problem_.desc, target_, problem_.pins);
    if (planned.phases.empty()) return {};
    const Phase& first = main_phase(planned);
    what_ = computation(problem_.desc, destinations(problem_.desc), target_);
    if (is_ragged(problem_.desc)) {
      what_.kept_rank = first.config.kept_rank;
      what_.index_bits = first.config.index_bits;
      add_with_helpers(what_, first.config);
    } else {
      add_merges(first.config, first.nest.kept.size());
    }
    return keys_;
  }

  Keys for_any_size() {
    const ReductionDesc smallest = at_smallest_size(problem_.desc);
    what_ = computation(smallest, destinations(smallest), target_);
    add_schedules(is_ragged(smallest) ? Bounds() : bounds_of(problem_.desc, what_.result_rank > 0));
    if (keys_.empty()) plan(smallest, target_, problem_.pins);  // throws the reason
    return keys_;
  }

  /// A piece may have any size and any strides.
  Keys for_pieces(const Whole& whole) {
    const std::size_t blocks = source_blocks(problem_.desc);
    const std::size_t reduced = (whole.reduced << (max_rank - whole.shape.size())).count();
    const std::size_t kept = std::max<std::size_t>(whole.shape.size() - reduced, 1);
    what_ = whole.adding;
    add_schedules({kept + blocks, std::max<std::size_t>(reduced + blocks, 2), true,
                   whole.shape.size() > reduced});
    for (KernelConfig config : {whole.adding, whole.finishing}) {
      for (std::size_t rank = 1; rank <= kept; ++rank) {
        for (const int index_bits : {32, 64}) {
          config.index_bits = whole.pins.index_bits.value_or(index_bits);
          choose_ranks(config, rank, 1, whole.pins);
          add_loads(Whole::records_key(config, target_));
        }
      }
    }
    return keys_;
  }

 private:
  void add_schedules(const Bounds& bounds) {
    for (std::size_t row = 0; row < schedules().size(); ++row) {
      const auto schedule = static_cast<Schedule>(row);
      if (is_ragged(problem_.desc) || info(schedule).job != Job::axes) {
        if_possible([&] { add_ragged(schedule); });
        continue;
      }
      const bool suits = (info(schedule).columns ? bounds.columns : bounds.rows) ||
                         (schedule == Schedule::short_rows && bounds.single) ||
                         (schedule == Schedule::columns && bounds.runs);
      if (problem_.pins.schedule ? problem_.pins.schedule == schedule : suits) {
        for (const std::uint64_t padding_bits : paddings())
          add_ranks(schedule, bounds, padding_bits);
      }
    }
  }

  void add_ragged(Schedule schedule) {
    const ReductionDesc& desc = problem_.desc;
    const Pins& pins = problem_.pins;
    check_pinned_job(schedule, what_.grouping);
    const std::size_t rank = broadcast_shape(desc).size() + source_blocks(desc);
    const bool sorts = must_sort(what_, target_, pins, desc.order);
    const bool can_sort = sorts || !desc.keys || (target_.cpu && rank > 1);
    if (pins.schedule.value_or(schedule) != schedule ||
        (info(schedule).job == Job::bins ? sorts : !can_sort))
      return;
    for (std::size_t kept = 1; kept <= rank; ++kept) {
      const bool takes_rows = kept == 1 && what_.grouping == Grouping::segments && !pins.schedule;
      if (takes_rows && info(schedule).columns) continue;
      for (const int index_bits : {32, 64}) {
        KernelConfig sized = what_;
        sized.index_bits = pins.index_bits.value_or(index_bits);
        choose_ranks(sized, kept, 1, pins);
        for (const bool vectors : {kept > 1 || !info(schedule).columns, false})
          add_with_helpers(sized, ragged_key(sized, schedule, vectors, target_, pins));
      }
    }
  }

  void add_with_helpers(const KernelConfig& sized, const KernelConfig& main) {
    if (main.grouping == Grouping::keys && info(main.schedule).job == Job::segments)
      add_once(keys_, source_key(sorting_key(sized, target_)));
    add_loads(main);
    add_loads(finishing_key(sized, main.schedule, target_));
  }

  /// The padding_bits that the planner can choose.
  [[nodiscard]] std::vector<std::uint64_t> paddings() const {
    const std::vector<std::int64_t> shape = broadcast_shape(problem_.desc);
    const std::bitset<max_rank> reduced = reduced_axes(problem_.desc, shape);
    const bool uses_index = any_operator(what_, &OperatorFile::uses_index);
    std::vector<std::uint64_t> all{0};
    int count = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (!reduced[axis] || !has_blocks_along(problem_.desc, axis, shape.size())) continue;
      all.push_back(PaddingFields::wide(++count, uses_index).bits());
      if (!uses_index) all.push_back(PaddingFields::narrow(count).bits());
    }
    return all;
  }

  void add_ranks(Schedule schedule, const Bounds& bounds, std::uint64_t padding_bits) {
    for (std::size_t kept = 1; kept <= bounds.kept_rank; ++kept) {
      for (std::size_t reduced = padding_bits != 0 ? 2 : 1; reduced <= bounds.reduced_rank;
           ++reduced) {
        for (const int index_bits : {padding_bits >> 32 != 0 ? 64 : 32, 64}) {
          KernelConfig config = what_;
          config.padding_bits = padding_bits;
          config.schedule = schedule;
          config.index_bits = problem_.pins.index_bits.value_or(index_bits);
          choose_ranks(config, kept, reduced, problem_.pins);
          if (!problem_.pins.schedule && config.kept_rank > info(schedule).most_kept_rank) continue;
          if_possible([&] { add_vectors(config, kept); });
        }
      }
    }
  }

  void add_vectors(KernelConfig config, std::size_t kept_rank) {
    const Pins& pins = problem_.pins;
    choose_group(config, target_, pins);
    const ScheduleRow& schedule = info(config.schedule);
    const int widest = schedule.widest_vector(config, target_);
    for (const int vect_size : {widest, schedule.splits ? 1 : widest}) {
      set_loads(config, {target_, pins}, vect_size);
      generalise_if_scalar(config);
      add_merges(config, kept_rank);
      if (!has_all_column_forms(config) || config.vect_size == 1) continue;
      KernelConfig unaligned = config;
      load_unaligned(unaligned, {target_, pins});
      add_merges(unaligned, kept_rank);
    }
  }

  /// Whether groups share outputs depends on the number of compute units.
  void add_merges(KernelConfig config, std::size_t kept_rank) {
    if (!problem_.pins.global_acc && info(config.schedule).splits) {
      set_merge(config, GlobalAcc::none);
      add_loads(config);
      choose_merge(config, target_, problem_.desc.order);
      if (can_hand_over(config)) {
        add_loads(config);
        set_merge(config, GlobalAcc::two_pass);
      }
    }
    add_loads(config);
    if (config.emit != Emit::states) return;
    KernelConfig second = what_;
    second.load = Load::states;
    second.schedule = target_.cpu ? Schedule::columns_cpu : Schedule::columns;
    second.index_bits = config.index_bits;
    choose_ranks(second, kept_rank, 1, {.index_bits = config.index_bits});
    choose_group(second, target_, {});
    set_loads(second, {target_, {}}, 1);
    add_loads(second);
  }

  /// A call at a byte offset that the plan did not know of takes the twin that loads from anywhere.
  void add_loads(KernelConfig config) {
    if_possible([&] {
      check_key(config, target_);
      add_once(keys_, source_key(config));
      if (!has_unaligned_twin(config)) return;
      config.load = Load::unaligned;
      add_once(keys_, source_key(config));
    });
  }

  const Problem& problem_;
  const Target& target_;
  KernelConfig what_;
  Keys keys_;
};

}  // namespace

Keys candidates(const Problem& problem, const Target& target) {
  Lister lister(problem, target);
  Keys keys = has_any_extent(problem.desc) ? lister.for_any_size() : lister.for_one_size();
  if (!problem.partial) return keys;
  const Whole whole(at_smallest_size(problem.desc), target, problem.pins);
  const Problem pieces{.desc = problem.desc, .pins = whole.pins};
  for (const KernelConfig& key : Lister(pieces, target).for_pieces(whole)) add_once(keys, key);
  return keys;
}

std::vector<Candidate> candidates_with_fallbacks(const Problem& problem, const Target& target) {
  std::vector<Candidate> all;
  const auto add = [&](const Target& device) {
    for (const KernelConfig& key : candidates(problem, device)) {
      if (std::ranges::count(all, key, &Candidate::config) == 0) all.push_back({key, device});
    }
  };
  add(target);
  if (target.cpu || target.back_end == BackEnd::nvidia) return all;
  for (const int group_size : group_sizes) {
    for (const bool f64 : {target.f64, false}) {
      Target lesser = target;
      lesser.max_group_size = std::min(group_size, target.max_group_size);
      lesser.f64 = f64;
      if_possible([&] { add(lesser); });
    }
  }
  return all;
}

}  // namespace clfold
