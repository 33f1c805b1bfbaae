// What stands behind a ManyReduction.
#pragma once

#include "call.hpp"
#include "families/many/many.hpp"

namespace clfold {

/// A list of tensors whose kernel and table are on the device.
class ManyKernel {
 public:
  /// make_plan(target) may be called again, for a target that allows smaller groups.
  ManyKernel(std::shared_ptr<detail::EngineState> engine,
             const std::function<ManyPlan(const Target&)>& make_plan);

  [[nodiscard]] const ManyPlan& plan() const { return plan_; }

  /// `inputs` are the tensors' own. The call has the `results`' tensors: its post-ops' and
  /// destinations, in their places. Returns the last event, if it is wanted.
  Shared<Event> enqueue(std::span<const Operand> inputs, const CheckedDesc& results,
                        const Call& call);

 private:
  /// The tensors whose buffers one launch takes.
  struct Batch {
    std::size_t first_chunk = 0;
    std::size_t end_chunk = 0;
    std::vector<std::size_t> buffers{};  ///< for each, the input that reaches farthest into it
  };

  /// Where the tensors of a call lie. It serves later calls that have the same memory.
  struct Whereabouts {
    std::vector<Operand> inputs;
    std::vector<Placed> places{};
    std::vector<Batch> batches{};
    Shared<Buffer> table{};
  };

  std::shared_ptr<const Whereabouts> locate(std::span<const Operand> inputs, Queue queue);
  void check_results(const Whereabouts& where, const CheckedDesc& results, const Call& call) const;
  [[nodiscard]] Shared<Event> launch(const Whereabouts& where, const Batch& batch, bool folds,
                                     std::span<const Operand> others, runtime::Launch order,
                                     Queue queue) const;

  std::shared_ptr<detail::EngineState> engine_;
  ManyPlan plan_;
  std::shared_ptr<const Kernel> kernel_;
  Shared<Buffer> table_;
  Shared<Buffer> chunks_;
  std::optional<runtime::WorkspacePool> workspaces_;
  std::mutex mutex_;
  std::array<std::shared_ptr<const Whereabouts>, 4> recent_;
  std::size_t replaced_ = 0;
};

struct detail::ManyState {
  ManyState(const std::shared_ptr<EngineState>& its_engine, ReductionDesc its_desc,
            std::vector<ManyTensor> its_tensors, ManyResults its_results);

  std::shared_ptr<EngineState> engine;
  ReductionDesc desc;
  std::vector<ManyTensor> tensors;
  ManyResults results;
  ManyKernel kernel;
  /// The kernels that add to partial results, by their signatures. Each is made at its first use.
  std::map<std::string, ManyKernel> adding{};
  std::mutex adding_mutex{};
};

}  // namespace clfold
