// Reductions across the ranks of an MPI communicator. Link clfold::mpi; docs/partials.md describes
// it.
#pragma once

#include <mpi.h>

#include <clfold/engine.hpp>

namespace clfold::mpi {

/// Its calls are collective, but for `test` and `engine`. If a rank fails or disagrees, every rank
/// throws an Error.
class CLFOLD_API Reduction {
 public:
  /// `desc` is of the whole tensor. The communicator must outlive this.
  Reduction(MPI_Comm communicator, const Engine& engine, const ReductionDesc& desc,
            const Pins& pins = {});
  /// With an engine of its own. The ranks of a node spread over its best devices, unless the
  /// options or CLFOLD_DEVICE name one.
  Reduction(MPI_Comm communicator, const ReductionDesc& desc, const EngineOptions& options = {},
            const Pins& pins = {});
  Reduction(Reduction&& other) noexcept;
  Reduction& operator=(Reduction&& other) noexcept;
  ~Reduction();

  /// Folds one piece on each rank, which may be empty, and gives every rank the results. It takes
  /// no post-ops, and if it throws the outputs may hold anything.
  void run(const Piece& piece, const std::vector<HostInput>& inputs,
           const std::vector<HostOutput>& outputs, const StreamOptions& options = {});

  /// `add_pieces` adds this rank's pieces to an empty partial, which it must not move from. Returns
  /// the partial of all ranks, which is the same on each, and stands until the next call.
  const Partial& fold(const std::function<void(Partial&)>& add_pieces);

  /// The first half of `fold`. It folds this rank's pieces, and does not wait for the other ranks.
  void start(const std::function<void(Partial&)>& add_pieces);
  /// Lets MPI make progress, and says whether the other ranks' states have arrived.
  bool test();
  /// The second half, which throws any rank's failure.
  const Partial& wait();

  [[nodiscard]] const Engine& engine() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clfold::mpi
