// The dense family reduces whole axes. A schedule is a file here, the template of its name under
// templates/dense/, and an entry in family.cpp's table.
#pragma once

#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "families/walk.hpp"
#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::dense {

/// How many blocks there are if each stays within one run of kept[0].
std::int64_t blocks_within_runs(const Phase& phase);

struct DenseSchedule {
  ScheduleRow row;
  bool splits = false;            ///< whether several groups can share an output
  int most_kept_rank = max_rank;  ///< the planner's limit, which keeps the kernels few
  /// Why the planner chooses the schedule for the phase; empty if it does not.
  std::string_view (*suits)(const Phase&, const Request&);
  /// Whether it can suit a nest within the bounds.
  bool (*can_suit)(const Bounds&);
  /// Chooses a Reading, and sets local_acc, block_outputs and stacked_rows, around the pins. It may
  /// set the fewest splits that it wants. Returns the steps that one work-item would take on an
  /// output if no other group helped.
  std::int64_t (*lay_out)(Phase&, const Request&);
  Walk (*walk)(const Phase&) = walk_stacks;
  void (*add_helpers)(KernelWriter&) = nullptr;  ///< adds files that its template builds on
};

/// In the order in which the planner asks whether each suits a nest.
std::span<const DenseSchedule* const> table();
const DenseSchedule& schedule_of(const KernelConfig& config);

// The keys. The planner and the list for precompiling both take them from these functions.

enum class Reading { vectors, elements, unaligned_vectors, elements_apart, words };

/// Whether a key that has its group may read in that way.
bool can_read(const KernelConfig& config, Reading reading, const Request& request);
void read_by(KernelConfig& config, Reading reading, const Request& request);

/// Reads by vectors if that is `possible` and `worthwhile`, and otherwise by elements. Refuses a
/// pinned vect_size above 1 unless vectors are `possible`, and the message says what they `need`.
void choose_reading(Phase& phase, const Request& request, bool worthwhile, bool possible,
                    std::string_view need);

/// Lets one kernel serve the lower ranks too, where that costs little: in short columns, which find
/// their places once, and in reading single elements, which is slow on a GPU anyway.
void generalise_ranks(KernelConfig& config, const Request& request);

struct Merge {
  GlobalAcc how;
  std::string_view reason;
};

/// How groups that share outputs may merge. A second entry serves where the states are very many.
std::vector<Merge> merges_of(const KernelConfig& config, const Request& request);

KernelConfig second_pass_key(KernelConfig first, std::size_t kept_rank, const Request& request);

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request);
void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys);
void list_like(const KernelConfig& main, std::size_t kept_rank, const Request& request,
               KeyList& keys);

// What several schedules share.

std::size_t workspace_bytes(const Phase& phase);

/// The schedules for long rows come last in the table, and take every nest that is left.
std::string_view always_suits_rows(const Phase& phase, const Request& request);

/// Whether the pins let one work-item fold all of an output.
bool allow_one_item(const Pins& pins);

/// Whether neighbouring rows of columns lie end to end in every input.
bool can_stack_rows(const Phase& phase);

/// How many rows must be read as one for vectors to stay aligned, or 0 if no number will do.
std::int64_t rows_to_stack(const Phase& phase, int vect_size);

/// The columns that follow each other in every input, though they may span several kept axes.
std::int64_t row_columns(const Phase& phase);

/// The vectors that short_columns takes a run of kept[0] in, of which the first and the last may be
/// partial.
std::int64_t row_vectors(const Phase& phase);

/// Whether a key may use the extra forms of `columns`: unaligned vectors, planes, and a second
/// launch where one would do. Only the common keys may, which keeps the kernels few.
bool has_all_column_forms(const KernelConfig& config);

/// Whether short_rows can stage one row, wherever the others lie.
bool is_short_row(const Nest& nest, const KernelConfig& config);

// Order batch_invariant, which invariant.cpp describes.

/// Pins the schedule.
Request invariant_request(const Nest& nest, const KernelConfig& what, Request request);
/// The lines of work-items that share the rows of columns.
int invariant_lines(const Phase& phase);
/// `steps` is from lay_out.
std::int64_t invariant_splits(const KernelConfig& config, std::int64_t steps);

// The planes of a batch, which planes.cpp describes.

bool suits_planes(const Phase& phase, const Request& request);
/// Returns false, and changes nothing, if the columns schedule cannot read the phase as planes.
bool lay_out_planes(Phase& phase, const Request& request);
bool reads_planes(const Phase& phase);

}  // namespace clfold::dense
