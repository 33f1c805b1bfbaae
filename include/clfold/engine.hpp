#pragma once

#include <clfold/bundle.hpp>
#include <clfold/cache.hpp>
#include <clfold/log.hpp>
#include <clfold/partial.hpp>
#include <clfold/program.hpp>
#include <clfold/reduction.hpp>

namespace clfold {

struct DeviceInfo {
  cl_device_id id = nullptr;  ///< null for a CUDA device
  std::string name{};
  std::string platform{};
  std::string driver{};
  std::string kind{};  ///< "gpu", "cpu" or "accelerator"
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  Target target{};
  std::string obstacle{};  ///< why no engine can use it; empty for nearly every device
};

/// Every OpenCL device, best first: GPUs, accelerators, CPUs, and then any with an obstacle. The
/// list may be empty.
CLFOLD_API std::vector<DeviceInfo> devices();

/// The GPUs that "cuda:0", "cuda:1" and so on name. The list may be empty.
CLFOLD_API std::vector<DeviceInfo> cuda_devices();

struct EngineOptions {
  /// An index into devices(), a kind, or part of a device's or platform's name; or "cuda:N" for a
  /// GPU through CUDA. If empty, CLFOLD_DEVICE decides, or else the best device is taken.
  std::string device{};
  /// A target to plan for in place of the device's own, such as "generic-gpu". It keeps to the
  /// device's limits.
  std::string target{};
  /// How many compiled kernels stay in memory, beyond those that a Reduction holds.
  std::size_t max_cached_kernels = 256;
  CacheOptions cache{};
  /// A folder that gets the source of every kernel used. If empty: CLFOLD_DUMP_DIR, or else none.
  std::filesystem::path dump_dir{};
  /// If unset: CLFOLD_LOG, or else `warning` if there is a sink and `off` if there is none.
  std::optional<LogLevel> log_level{};
  LogSink log_sink{};  ///< log_to_stderr if empty
  /// Precompiled kernels, which are tried before the disk cache. If empty: CLFOLD_BUNDLE, if set.
  std::vector<Bundle> bundles{};
  /// Whether kernels may be built from source. If unset: CLFOLD_JIT, or else true.
  std::optional<bool> jit{};
  /// For calls with no pins. If unset: the file that CLFOLD_TUNING names; or else the bundles' own;
  /// or else, for `Order::any` only, the file in the cache folder that `clfold tune` writes.
  std::optional<Tuning> tuning{};
  /// Whether a driver that clfold has not been tested on must give a few known answers before its
  /// first kernel. If unset: CLFOLD_CHECK_DRIVER, or else true. With `jit` off there is no check.
  std::optional<bool> check_driver{};
  /// Called by a thread that starts to compile, which holds the result until it has finished. The
  /// result can show a sign of progress while it lives.
  std::function<std::shared_ptr<void>()> while_compiling{};
};

struct EngineStats {
  std::uint64_t compiled = 0;     ///< kernels built from source
  std::uint64_t memory_hits = 0;  ///< kernels found in memory
  std::uint64_t disk_hits = 0;    ///< kernels loaded from the disk cache
  std::uint64_t bundle_hits = 0;  ///< kernels loaded from a bundle
};

namespace detail {
struct EngineState;
}

/// The service that owns the kernel cache and the workspaces for one device. Make one, keep it, and
/// share it between threads. Copies are the same engine.
class CLFOLD_API Engine {
 public:
  Engine();
  explicit Engine(const EngineOptions& options);
  /// Uses, and retains, the caller's context. `options.device` is ignored.
  Engine(cl_context context, cl_device_id device, const EngineOptions& options = {});

  /// Plans, and compiles the kernel unless the cache has it.
  [[nodiscard]] Reduction create(const ReductionDesc& desc, const Pins& pins = {}) const;

  /// Plans and compiles one call for a list of tensors, each of which is reduced over all its axes.
  /// Of the descriptor's sources only the types count.
  [[nodiscard]] ManyReduction create_many(const ReductionDesc& desc,
                                          const std::vector<ManyTensor>& tensors,
                                          ManyResults results) const;

  /// Starts with no piece folded. `desc` is of the whole tensor, and has all its parameters. The
  /// extent of a reduced axis may be `any_extent`. `pins` apply to each piece.
  [[nodiscard]] Partial partial(const ReductionDesc& desc, const Pins& pins = {}) const;

  /// Reduces host memory of any size, as Reduction::run does. What is larger than a chunk goes
  /// through in chunks, each copied while the one before is folded.
  void stream(const ReductionDesc& desc, const std::vector<HostInput>& inputs,
              const std::vector<HostOutput>& outputs, const StreamOptions& options = {},
              const Pins& pins = {}) const;

  /// A workspace for any reduction whose workspace_bytes() are at most `bytes`.
  [[nodiscard]] Workspace workspace(std::size_t bytes) const;
  /// The same in memory of your own, which may hold anything now, and which nothing else may write
  /// while the workspace is in use. A graph cannot keep that memory alive, so a captured call gets
  /// a workspace of its own instead.
  [[nodiscard]] Workspace workspace_in(Memory memory, std::size_t bytes) const;

  /// The plan that `create` starts from, with the engine's tuning. It compiles nothing.
  [[nodiscard]] Plan plan(const ReductionDesc& desc, const Pins& pins = {}) const;

  /// Builds a program of your own with the header for the engine's target, unless memory, a bundle
  /// or the disk cache has it. In stats() it counts as one kernel.
  [[nodiscard]] Program build(const ProgramDesc& desc) const;

  /// Readies every kernel that the problems of the engine's bundles can use on this device, and
  /// keeps them in memory, so that no later `create` or call of those problems waits.
  void preload() const;
  /// The same for one problem, with or without a bundle. It compiles what it must.
  void prepare(const Problem& problem) const;

  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] const Target& target() const;
  /// The engine's in-order queue, or its non-blocking CUDA stream.
  [[nodiscard]] Stream own_stream() const;
  /// Waits for all that is enqueued on a queue or stream.
  void wait(Stream stream) const;
  // These two are not retained for the caller, and a CUDA engine refuses them.
  [[nodiscard]] cl_context context() const;
  [[nodiscard]] cl_command_queue queue() const;
  [[nodiscard]] EngineStats stats() const;

 private:
  friend struct detail::EngineState;

  std::shared_ptr<detail::EngineState> state_;
};

/// The library's version, such as "0.2.0".
CLFOLD_API std::string_view version();

}  // namespace clfold
