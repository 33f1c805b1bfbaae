// What stands behind the Engine and Reduction handles.
#pragma once

#include "kernels/kernel_store.hpp"
#include "plan/launch.hpp"
#include "tensors/descriptor.hpp"
#include "tuning/tuned_pins.hpp"
#include "workspace_pool.hpp"

namespace clfold::detail {

struct EngineState {
  /// Opens the device in the caller's `context`, or in a new one if that is null.
  EngineState(DeviceFacts facts, void* context, const EngineOptions& options);

  static EngineState& of(const Engine& engine) { return *engine.state_; }

  DeviceInfo info;
  Target target;
  std::unique_ptr<runtime::Device> device;
  Shared<Queue> queue;
  Log log;
  BinaryStore binaries;
  TunedPins tuned;
  KernelStore kernels;
  runtime::WorkspacePool workspaces;
};

struct WorkspaceState {
  Shared<Buffer> buffer;  ///< null if it has no bytes
  std::size_t bytes;
  std::size_t dirty_bytes = 0;  ///< at its start, which may not be zeros

  static WorkspaceState& of(const Workspace& workspace) { return *workspace.state_; }
};

struct CompiledPhase {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Binding> bindings;
  std::vector<std::byte> launch_values;  ///< empty if each call must give a parameter
};

struct ReductionState {
  std::shared_ptr<EngineState> engine;
  CheckedDesc problem;
  Pins pins{};  ///< the caller's, or the tuned ones
  Plan plan{};
  std::vector<CompiledPhase> phases{};
  /// Workspaces for ragged data can be of any size, so they live only as long as the reduction.
  std::unique_ptr<runtime::WorkspacePool> own_workspaces{};
  Pins callers_pins{};

  [[nodiscard]] runtime::Device& device() const { return *engine->device; }
  [[nodiscard]] runtime::WorkspacePool& workspaces() const {
    return own_workspaces ? *own_workspaces : engine->workspaces;
  }

  /// From the engine's store. If the kernel is not precompiled, the error names this problem.
  [[nodiscard]] KernelStore::Found kernel(const KernelConfig& config) const;
};

}  // namespace clfold::detail
