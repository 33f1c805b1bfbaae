// Reductions across the ranks of an MPI communicator. Link clfold::mpi; docs/partials.md describes
// it.
#pragma once

#include <mpi.h>

#include <clfold/engine.hpp>

namespace clfold::mpi {

/// All of its calls are collective. If a rank fails or disagrees, every rank throws an Error.
class CLFOLD_API Reduction {
 public:
  /// `desc` is of the whole tensor. The communicator must outlive this.
  Reduction(MPI_Comm communicator, const Engine& engine, const ReductionDesc& desc);
  /// With an engine of its own. The ranks of a node spread over its best devices, unless the
  /// options or CLFOLD_DEVICE name one.
  Reduction(MPI_Comm communicator, const ReductionDesc& desc, const EngineOptions& options = {});

  /// Folds one piece on each rank, which may be empty, and gives every rank the results. It takes
  /// no post-ops, and if it throws the outputs may hold anything.
  void run(const Piece& piece, const std::vector<HostInput>& inputs,
           const std::vector<HostOutput>& outputs);

  /// `add_pieces` adds this rank's pieces to an empty partial. Returns that of all ranks, which is
  /// the same on each, and stands until the next call.
  const Partial& fold(const std::function<void(Partial&)>& add_pieces);

  [[nodiscard]] const Engine& engine() const { return *engine_; }

 private:
  void agree(const std::function<Engine()>& make_engine, const ReductionDesc& desc);

  MPI_Comm communicator_;
  std::optional<Engine> engine_;
  std::optional<Partial> partial_;
  std::vector<std::byte> blocks_;  ///< room for what each rank sends
  bool has_post_ops_ = false;
};

}  // namespace clfold::mpi
