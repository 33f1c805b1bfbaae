// What stands behind the Engine and Reduction handles.
#pragma once

#include "driver_check.hpp"
#include "kernels/kernel_store.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"
#include "tuning/tuned_pins.hpp"
#include "workspace_pool.hpp"

namespace clfold::detail {

struct EngineState {
  /// Opens the device in the caller's `context`, or in a new one if that is null.
  EngineState(DeviceFacts facts, void* context, const EngineOptions& options);

  static EngineState& of(const Engine& engine) { return *engine.state_; }

  /// Plans with the tuned pins, unless the caller gives any. `used` gets the pins.
  Plan plan(const CheckedDesc& problem, const Pins& pins, const Target& limits, Pins& used) const;

  /// Fails if no buffer can have so many bytes. The format says what needs them.
  template <class... Args>
  void check_fits(std::size_t bytes, fmt::format_string<Args...> need, Args&&... args) const {
    if (bytes <= info.max_buffer_bytes) return;
    fail(ErrorCode::out_of_memory, "{}, but the largest buffer on {} has {}",
         fmt::format(need, std::forward<Args>(args)...), info.name, info.max_buffer_bytes);
  }

  DeviceInfo info;
  Target target;
  std::unique_ptr<runtime::Device> device;
  Shared<Queue> queue;
  Log log;
  BinaryStore binaries;
  DriverCheck driver_check;
  TunedPins tuned;
  KernelStore kernels;
  runtime::WorkspacePool workspaces;
  /// Pinned memory is slow to allocate, so an Uploader leaves its own here for the next.
  std::array<std::shared_ptr<std::byte>, 2> spare_stages;
  std::mutex stages_mutex;
};

struct WorkspaceState {
  Shared<Buffer> owned;  ///< null if it has no bytes, or if the memory is the caller's
  Operand memory;
  std::size_t bytes;
  bool cuda;
  std::size_t dirty_bytes = 0;         ///< how many of its first bytes may not be zeros
  std::size_t always_dirty_bytes = 0;  ///< those that a graph may write at any time

  static WorkspaceState& of(const Workspace& workspace) { return *workspace.state_; }
};

struct CompiledPhase {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Binding> bindings;
  std::vector<std::byte> launch_values{};  ///< empty if each call must give a parameter
};

struct ReductionState {
  static std::shared_ptr<const ReductionState> make(const std::shared_ptr<EngineState>& engine,
                                                    CheckedDesc problem, const Pins& pins);

  std::shared_ptr<EngineState> engine;
  CheckedDesc problem;
  Pins pins{};  ///< the caller's, or the tuned ones
  Plan plan{};
  std::vector<CompiledPhase> phases{};
  /// Workspaces for ragged data and selections can be of any size, so they live only as long as the
  /// reduction.
  std::unique_ptr<runtime::WorkspacePool> own_workspaces{};
  Pins callers_pins{};

  /// The same reduction for each number of bytes by which its leading input can be misaligned.
  struct Shifted {
    std::once_flag planned;
    std::unique_ptr<const CheckedDesc> problem;  ///< null if the pins do not suit it
    std::size_t workspace_bytes = 0;
    std::once_flag made;
    std::shared_ptr<const ReductionState> state;
  };
  std::unique_ptr<std::array<Shifted, 16>> shifted{};  ///< null if no other plan may serve

  [[nodiscard]] runtime::Device& device() const { return *engine->device; }
  [[nodiscard]] runtime::WorkspacePool& workspaces() const {
    return own_workspaces ? *own_workspaces : engine->workspaces;
  }

  /// This reduction with so many bytes more in its leading input's offset, which the planner can
  /// then read around. It is made at the first call. Null if this one must serve, as it must where
  /// the other would need more than `most_workspace_bytes`.
  [[nodiscard]] const ReductionState* shifted_by(std::size_t bytes,
                                                 std::size_t most_workspace_bytes) const;

  /// From the engine's store. If the kernel is not precompiled, the error names this problem.
  [[nodiscard]] KernelStore::Found kernel(const KernelConfig& config) const;

  /// Sets the plan and gets its kernels. If a kernel allows only smaller groups, it plans again for
  /// those. Logs the slowest place that a kernel came from.
  void prepare(const std::function<Plan(const Target&)>& make_plan);
};

}  // namespace clfold::detail
