// What stands behind a Partial.
#pragma once

#include "call.hpp"
#include "families/records/partial_problem.hpp"

namespace clfold {

struct detail::PartialState {
  using Job = PartialProblem::Job;
  using Launcher = std::function<Shared<Event>(const Call&)>;

  PartialState(std::shared_ptr<EngineState> its_engine, const ReductionDesc& desc,
               const Pins& pins);

  /// A reduction whose call adds the piece to records.
  [[nodiscard]] ReductionState for_piece(const Piece& piece) const;
  /// Enqueues a call of that reduction, with the records as its destination. A chunk that shares no
  /// output with the earlier chunks of its piece has `new_outputs`, and so lengthens no chain of
  /// roundings.
  void add(const ReductionState& piece, Call call, bool new_outputs = false);
  /// The same for a call that `launch` enqueues, and that has the records as that `operand`.
  void add(std::size_t operand, Call call, const Launcher& launch);
  /// Adds the records of `rows` partial results, once they are `ready`.
  void merge(const Shared<Buffer>& records, std::int64_t rows, Job job, Events ready = {});
  void clear();

  /// Records of all that was added, once `last` is complete.
  Shared<Buffer> total();
  /// It stands until the next call for that job.
  const ReductionState& for_records(std::int64_t rows, Job job);
  /// Reads the results into host memory, and waits.
  void finish(const std::vector<HostOutput>& outputs, const std::vector<HostInput>& tensors);
  /// Enqueues after `last`, and leaves the call's event there.
  void enqueue(const ReductionState& state, Call call);

  std::shared_ptr<EngineState> engine;
  PartialProblem whole;
  Shared<Event> last;

 private:
  /// Pieces go into the first level. After a few additions a level is added to the next, so that no
  /// chain of roundings grows with the number of pieces.
  struct Level {
    Shared<Buffer> records;
    int additions = 0;
  };

  [[nodiscard]] Shared<Buffer> no_records() const;
  void add_records(const Shared<Buffer>& records, std::int64_t rows, const Shared<Buffer>& into,
                   Job job = Job::merging, Events ready = {});
  void enqueue(Call call, const Launcher& launch);
  void count_addition(std::size_t level);
  void empty(Level& level);

  /// For each job, its latest number of rows and their reduction.
  std::array<std::pair<std::int64_t, std::optional<ReductionState>>, 3> latest_{};
  std::vector<Level> levels_;
  Level total_{};  ///< it is kept, since freeing memory can wait for the device
};

/// `piece` is from PartialProblem::piece.
void check_piece_inputs(const CheckedDesc& piece, std::size_t inputs);

}  // namespace clfold
