// The histograms family counts elements by atomics, in bins that their values choose. Its nests are
// dense ones with the bins as their last kept axis. A second launch writes the results.
#include <algorithm>

#include "families/ragged.hpp"

namespace clfold::histograms {
namespace {

constexpr int most_slots = 32;

/// The counters that a group has in local memory, with those of a spare bin.
std::int64_t counters(const KernelConfig& config) {
  return (config.group_size == 1 ? 8000 : 16 * config.group_size) + most_slots;
}

/// How many counters a bin has: a power of two, or 0 if the bins do not fit in local memory.
int slots_of(const Phase& phase) {
  const std::int64_t room = counters(phase.config) / (phase.nest.kept.back().extent + 1);
  return room == 0 ? 0 : power_of_two(room, std::min(phase.config.group_size, most_slots));
}

std::vector<ScheduleRow> schedule_rows() {
  return {
      {.id = Schedule::histogram,
       .name = "histogram",
       .groupings = by(Grouping::values),
       .devices = ScheduleRow::all,
       .local_acc = ScheduleRow::power_of_two,
       .leaves_states = true,
       .unroll =
           [](const KernelConfig& config, const Policy&) {
             return Unroll{std::clamp(16 / config.vect_size, 1, config.group_size == 1 ? 1 : 8), 1};
           },
       .local_bytes = [](const KernelConfig& config) { return 4 * counters(config); },
       .check =
           [](const KernelConfig& config) {
             // A word has a bit for each element in flight.
             check_range("full_unroll_factor", config.full_unroll_factor, 32 / config.vect_size,
                         false, " for schedule histogram");
           },
       .blocks = column_blocks},
      {.id = Schedule::histogram_results,
       .name = "histogram_results",
       .role = ScheduleRow::finishes,
       .groupings = by(Grouping::values),
       .devices = ScheduleRow::all,
       .columns = true}};
}

bool takes(const Nest& /*nest*/, const KernelConfig& what, const Request& /*request*/) {
  return what.grouping == Grouping::values;
}

KernelConfig counting_key(KernelConfig sized, bool vectors, const Request& request) {
  sized.schedule = Schedule::histogram;
  sized.global_acc = GlobalAcc::atomic;
  return ragged_key(sized, vectors && !request.target.cpu, request);
}

KernelConfig results_key(KernelConfig main, const Request& request) {
  main.schedule = Schedule::histogram_results;
  main.reduced_rank = 1;
  return key_for_states(main, request);
}

/// Whether no vector would cross the end of a run, or lie off its alignment.
bool suits_vectors(const Nest& nest, int vect_size) {
  const NestAxis& run = nest.reduced.front();
  return run.src_stride == 1 && (nest.reduced.size() == 1 || run.extent % vect_size == 0) &&
         nest.src_offset() % vect_size == 0 && keep_aligned(nest.kept, 0, vect_size) &&
         keep_aligned(nest.reduced, 1, vect_size);
}

/// Neighbouring work-items take neighbouring outputs if those lie side by side, or are short.
void lay_out(Phase& phase, const Request& request) {
  const Nest& nest = phase.nest;
  KernelConfig& config = phase.config;
  const int slots = slots_of(phase);
  const int most = slots > 0 ? slots : std::min(config.group_size, most_slots);
  const std::int64_t wanted = faster(nest.kept.front(), nest.reduced.front())
                                  ? most
                                  : std::int64_t{config.group_size} * config.vect_size /
                                        std::max<std::int64_t>(volume(nest.reduced), 1);
  const int width = power_of_two(std::min(wanted, 2 * columns_of(nest) - 1), most);
  config.local_acc = request.pins.local_acc.value_or(config.group_size / width);
  phase.block_outputs = config.group_size / config.local_acc;
  if (phase.block_outputs > most)
    impossible("local_acc {} is impossible with so many bins; use {} or more", config.local_acc,
               config.group_size / most);
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const std::int64_t positions = volume(nest.reduced);
  KernelConfig sized = what;
  sized.index_bits = choose_index_bits(nest, request.pins, positions);
  choose_ranks(sized, nest.kept.size(), nest.reduced.size(), request);
  Phase main{.nest = nest,
             .config = counting_key(sized, true, request),
             .reasons = {"histogram: each element's value chooses its bin"}};
  if (main.config.vect_size > 1 && !suits_vectors(nest, main.config.vect_size)) {
    if (request.pins.vect_size)
      impossible(
          "vect_size {} is impossible for this problem: it needs aligned runs of stride 1; use 1",
          main.config.vect_size);
    main.config = counting_key(sized, false, request);
    main.reasons.emplace_back("single elements: the layout does not suit vector loads");
  }
  lay_out(main, request);
  // A group adds each of its bins to a cell, so it should take more elements than it has bins.
  const std::int64_t least =
      std::max(least_cpu_elements / 4, slots_of(main) > 0 ? 4 * nest.kept.back().extent : 0);
  fill_device(main, request, positions, positions / least);

  Phase last{.nest = nest,
             .config = results_key(main.config, request),
             .reasons = {"histogram_results: the bins are complete only after the first launch"}};
  last.block_outputs = request.target.cpu ? least_cpu_elements : last.config.group_size;
  fill_device(last, request, 0, 1);
  return {{main, last}, workspace_part(nest, volume(nest.kept), 8)};
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (what.grouping != Grouping::values || what.load == Load::states) return;
  for (std::size_t kept = 1; kept <= bounds.kept_rank + 1; ++kept) {
    for (std::size_t reduced = 1; reduced <= bounds.reduced_rank; ++reduced) {
      for (const int index_bits : {32, 64}) {
        KernelConfig sized = what;
        sized.index_bits = request.pins.index_bits.value_or(index_bits);
        choose_ranks(sized, kept, reduced, request);
        for (const bool vectors : {true, false}) {
          if_possible([&] {
            const KernelConfig main = counting_key(sized, vectors, request);
            keys.add(main);
            keys.add(results_key(main, request));
          });
        }
      }
    }
  }
}

void check(const KernelConfig& config) {
  const bool counts = config.schedule == Schedule::histogram;
  if (config.global_acc != (counts ? GlobalAcc::atomic : GlobalAcc::none))
    impossible("global_acc {} is impossible with schedule {}", to_string(config.global_acc),
               to_string(config.schedule));
  if ((config.load == Load::states) == counts)
    impossible("load {} is impossible with schedule {}", to_string(config.load),
               to_string(config.schedule));
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const Nest& nest = phase.nest;
  const bool counts = phase.config.schedule == Schedule::histogram;
  launch.indices({{"columns", counts ? columns_of(nest) : volume(nest.kept)},
                  {"block_outputs", phase.block_outputs},
                  {"blocks", blocks_of(phase)}},
                 "a group takes one block of columns at a time");
  if (!counts) return add_result_fields(launch, plan, phase, parameters);
  launch.indices({{"positions", volume(nest.reduced)}, {"local_acc", phase.config.local_acc}},
                 "the elements of an output, and the work-items of a group that share them");
  launch.indices(
      {{"bins", nest.kept.back().extent}, {"slots", slots_of(phase)}, {"index_origin", 0}});
  add_step_fields(launch, phase);
  add_result_fields(launch, plan, phase, parameters, nest.reduced);
}

std::string write(KernelWriter& writer) {
  writer.add_reducer(Prelude().define("COUNTERS", counters(writer.config)));
  writer.add(fmt::format("histograms/{}.cl", to_string(writer.config.schedule)));
  return "  local scratch_t scratch;\n" + sink_and_source(writer.config) +
         "  fold_blocks(source, sink, &launch, &scratch);\n";
}

}  // namespace

extern constexpr Family family{.schedules = schedule_rows,
                               .takes = takes,
                               .plan = plan,
                               .list_keys = list_keys,
                               .check = check,
                               .arguments = usual_arguments,
                               .launch = launch_fields,
                               .write = write};

}  // namespace clfold::histograms
