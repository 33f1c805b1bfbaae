// What stands behind the Engine and Reduction handles.
#pragma once

#include <clfold/engine.hpp>

#include "kernel_store.hpp"
#include "launch.hpp"
#include "layout.hpp"
#include "tuned_pins.hpp"
#include "workspace_pool.hpp"

namespace clfold::detail {

struct EngineState {
  EngineState(DeviceFacts device, cl::Context its_context, const EngineOptions& options);

  DeviceFacts facts;
  DeviceInfo info;
  Target target;
  cl::Context context;
  cl::CommandQueue queue;
  Log log;
  BinaryStore binaries;
  TunedPins tuned;
  KernelStore kernels;
  WorkspacePool workspaces;
};

struct WorkspaceState {
  cl::Buffer buffer;  ///< null if it has no bytes
  std::size_t bytes;
  std::size_t dirty_bytes = 0;  ///< at its start, which may not be zeros

  static WorkspaceState& of(const Workspace& workspace) { return *workspace.state_; }
};

struct CompiledPhase {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Binding> bindings;
  std::vector<std::byte> launch_values;  ///< empty if each call must give a parameter
};

struct Tensor {
  TensorDesc desc;
  ByteRange range;
  std::string role;  ///< for messages
  bool is_dst;
  bool accumulates = false;  ///< a destination that is read too
};

struct ReductionState {
  std::shared_ptr<EngineState> engine;
  ReductionDesc desc;
  Pins pins;                      ///< the caller's, or the tuned ones
  std::vector<Tensor> tensors{};  ///< call_inputs(), then the destinations
  Plan plan{};
  std::vector<CompiledPhase> phases{};
  /// Those of ragged data can be of any size, so they live as long as the reduction and no longer.
  std::unique_ptr<WorkspacePool> own_workspaces{};
  Pins callers_pins{};

  [[nodiscard]] std::size_t input_count() const { return tensors.size() - desc.output_count(); }
  [[nodiscard]] WorkspacePool& workspaces() const {
    return own_workspaces ? *own_workspaces : engine->workspaces;
  }

  /// From the engine's store. If it is not precompiled, the error names this problem.
  [[nodiscard]] KernelStore::Found kernel(const KernelConfig& config) const;
};

}  // namespace clfold::detail
