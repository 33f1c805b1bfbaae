// The select family finds elements by their rank. Its nests have the values of one result as their
// last kept axis. Short reductions are sorted by a network. Any other goes to a team of work-items,
// after stages that shorten it if it is long.
#pragma once

#include "families/ragged.hpp"

namespace clfold::selections {

/// The quantiles that one launch finds.
inline constexpr std::int64_t most_jobs = 8;
inline constexpr int most_teams = 32;  ///< in a group

inline bool takes_k(const KernelConfig& config) {
  return clfold::takes_k(config.outputs.front().alg);
}

inline std::int64_t values_of(const Nest& nest) { return nest.kept.back().extent; }
inline std::int64_t outputs_of(const Nest& nest) { return volume(nest.kept) / values_of(nest); }
inline std::int64_t output_blocks(const Phase& phase) {
  return ceil_div(outputs_of(phase.nest), phase.block_outputs);
}

/// Whether neighbouring outputs lie closer in memory than an output's own elements do.
inline bool lies_across(const Nest& nest) {
  return faster(nest.kept.front(), nest.reduced.front());
}

/// Completes a sized key for one of the family's schedules.
KernelConfig select_key(KernelConfig sized, Schedule schedule, const Request& request);
/// Gives a phase a group for each block, up to a limit. An output takes `steps` steps.
void set_groups(Phase& phase, const Request& request, std::int64_t steps);

// entries.cpp

/// The size of what the kernel sorts, and of a candidate in the workspace.
std::int64_t entry_bytes(const KernelConfig& config);
std::int64_t stored_bytes(const KernelConfig& config);
/// Adds the operators, the layers, and the entries of their elements.
void add_entries(KernelWriter& writer, Prelude constants);
/// Adds the walk over a feed that calls NAME_visit.
void add_walk(KernelWriter& writer, std::string_view name);
Unroll walk_unroll(const KernelConfig& config, const Policy& policy);
void check_walk(const KernelConfig& config);

// networks.cpp

extern const ScheduleRow network_row, network_cpu_row;
/// The keys of the networks that the target has, smallest first.
std::vector<KernelConfig> network_keys(const KernelConfig& sized, const Request& request);
/// Nothing if no network is large enough.
std::optional<Phase> plan_network(const Nest& nest, const KernelConfig& sized,
                                  const Request& request);
void add_network_fields(Struct& launch, const Phase& phase);
void write_network(KernelWriter& writer);

// teams.cpp

/// How a sample of a feed suggests a range.
struct Sample {
  std::int64_t size;  ///< a power of two
  double deviations;  ///< of the margin on each side of the wanted rank
  /// How many of the sample's entries the range's ends may be off by.
  [[nodiscard]] std::int64_t slack() const { return 1 + size / 256; }
  /// How many of the sample's entries the range holds at most, for a feed of `count`.
  [[nodiscard]] double span(const Phase& phase, std::int64_t count) const;
};

extern const ScheduleRow teams_row, bracket_row;
/// The entries that a team's pool holds.
std::int64_t capacity_of(const Phase& phase);
/// The sample that a team takes of a feed of about `count` elements.
Sample sample_of(const Phase& phase, std::int64_t count);
/// Whether such a feed is read only once, since the pool holds the range that the sample suggests.
bool reads_once(const Phase& phase, std::int64_t count);
/// Gives the phase the smallest teams that suit a feed of about `count` elements.
void lay_out_teams(Phase& phase, const Request& request, std::int64_t count, bool across);
/// Makes the teams larger while that puts more of the device to work.
void spread_teams(Phase& phase, const Request& request, std::int64_t count);
void add_seat_fields(Struct& launch, const Phase& phase, bool across);
void add_team_fields(Struct& launch, const Phase& phase, std::int64_t count, bool across);
/// How many jobs a top-k needs, since each job finds one chunk of the k elements.
std::int64_t chunks_of(const Phase& phase);
void write_teams(KernelWriter& writer);

// stages.cpp

/// A stage's candidates for each output, and their place in the workspace in units of stored_t.
struct Stage {
  std::int64_t expected;
  std::int64_t capacity;
  std::int64_t start = 0;
};

extern const ScheduleRow filter_row;
/// The source, and then the `count` stages that begin with this launch of schedule select_bracket.
std::vector<Stage> stages_of(const Phase& bracket, std::size_t count);
/// The phases and the workspace of the stages, if any, that should go before `main`.
Plan plan_stages(const Phase& main, const Request& request);
/// Adds the feed of a dense problem.
void add_staged_feed(KernelWriter& writer);
void add_filter_fields(Struct& launch, const Phase& phase, bool across);
void write_filter(KernelWriter& writer);

}  // namespace clfold::selections
