#include "launch.hpp"

#include <algorithm>
#include <bit>

#include "nest.hpp"
#include "operators.hpp"
#include "schedules.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// Partial states per output in the workspace.
std::int64_t slots_of(const Phase& phase) {
  constexpr std::int64_t additions_per_cell = 32;
  const KernelConfig& config = phase.config;
  if (config.global_acc != GlobalAcc::atomic) return phase.splits;
  const bool cells_round = rounds(config) && config.acc_type == Type::f64;
  return cells_round ? ceil_div(phase.splits, additions_per_cell) : 1;
}

/// Words at the start of the workspace: a ticket per block, and padding that aligns the cells.
std::int64_t tickets_of(const Phase& phase) {
  return phase.config.global_acc == GlobalAcc::two_pass ? 0 : ceil_div(blocks_of(phase), 2) * 2;
}

class Packer {
 public:
  explicit Packer(int index_bits) : index_bits_(index_bits) {}

  template <class T>
  void put(T value) {
    align(sizeof(T));
    const auto raw = std::as_bytes(std::span(&value, 1));
    bytes_.insert(bytes_.end(), raw.begin(), raw.end());
  }

  void put_indices(std::initializer_list<std::int64_t> values) {
    for (const std::int64_t value : values) {
      index_bits_ == 32 ? put(static_cast<std::int32_t>(value)) : put(value);
    }
  }

  void put_axes(const std::vector<NestAxis>& axes, int rank) {
    for (std::size_t i = 0; i < static_cast<std::size_t>(rank); ++i) {
      const NestAxis axis = i < axes.size() ? axes[i] : NestAxis();
      put_indices({axis.extent, axis.src_stride, axis.dst_stride + axis.index_stride,
                   i + 1 < axes.size() ? reciprocal(axis.extent) : 0});
    }
  }

  std::vector<std::byte> finish() {
    align(sizeof(std::int64_t));
    return std::move(bytes_);
  }

 private:
  void align(std::size_t size) { bytes_.resize((bytes_.size() + size - 1) / size * size); }

  /// With s = ceil(log2(d)), n / d = (mul_hi(n, reciprocal) + n) >> s. It is never 0.
  [[nodiscard]] std::int64_t reciprocal(std::int64_t divisor) const {
    const auto d = static_cast<std::uint64_t>(divisor);
    const __uint128_t excess = std::bit_ceil(d) - d;
    return static_cast<std::int64_t>((excess << index_bits_) / d + 1);
  }

  int index_bits_;
  std::vector<std::byte> bytes_;
};

}  // namespace

std::int64_t blocks_of(const Phase& phase) {
  return ceil_div(volume(phase.nest.kept), phase.block_outputs);
}

std::size_t workspace_bytes(const Phase& phase) {
  const KernelConfig& config = phase.config;
  if (config.global_acc == GlobalAcc::none) return 0;
  const std::int64_t slot_bytes = config.global_acc == GlobalAcc::atomic
                                      ? std::int64_t{8} * info(config.alg).state_fields
                                      : state_bytes(config);
  return static_cast<std::size_t>(4 * tickets_of(phase) +
                                  slots_of(phase) * volume(phase.nest.kept) * slot_bytes);
}

std::vector<std::byte> launch_values(const ReductionDesc& desc, const Plan& plan,
                                     const Phase& phase) {
  const KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const Walk walk = info(config.schedule).walk(phase);
  const NestAxis run = nest.reduced.front();
  std::vector<NestAxis> positions = nest.reduced;
  positions.front() = {std::max<std::int64_t>(walk.run_positions, 1), run.src_stride * walk.stride,
                       0, run.index_stride * walk.stride};

  Packer packer(config.index_bits);
  packer.put(volume(plan.phases.front().nest.reduced));
  packer.put_indices({volume(nest.kept), phase.block_outputs, blocks_of(phase), walk.positions(),
                      run.src_stride, run.index_stride, nest.index_offset, walk.runs, walk.edge,
                      nest.src_offset % config.vect_size, config.local_acc, phase.stacked_rows,
                      slots_of(phase), tickets_of(phase)});
  packer.put_axes(nest.kept, config.kept_rank);
  packer.put_axes(positions, config.reduced_rank);
  if (!hooks(config.alg).params) packer.put('\0');
  for (const Parameter& parameter : info(config.alg).parameters) {
    if (parameter.value == nullptr) continue;
    const double value = desc.*parameter.value;
    config.acc_type == Type::f64 ? packer.put(value) : packer.put(static_cast<float>(value));
  }
  return packer.finish();
}

std::vector<std::size_t> argument_sizes(const KernelConfig& config) {
  const Plan any{{{.nest = {.kept = {{}}, .reduced = {{}}}, .config = config}}};
  constexpr std::size_t buffer = sizeof(void*);
  constexpr std::size_t offset = sizeof(std::int64_t);
  return {buffer, offset, buffer, offset, buffer, launch_values({}, any, any.phases[0]).size()};
}

}  // namespace clfold
