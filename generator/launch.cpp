#include "launch.hpp"

#include <algorithm>
#include <bit>

#include "nest.hpp"
#include "packer.hpp"
#include "partials.hpp"
#include "post_ops.hpp"
#include "ragged_schedules.hpp"
#include "refuse.hpp"
#include "result_map.hpp"
#include "sort_launch.hpp"
#include "stacked_runs.hpp"
#include "states.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// Partial states per output in the workspace.
std::int64_t slots_of(const Phase& phase) {
  constexpr std::int64_t additions_per_cell = 32;
  const KernelConfig& config = phase.config;
  if (config.schedule == Schedule::private_bins) return private_copies(phase);
  if (config.global_acc != GlobalAcc::atomic) return phase.splits;
  const bool cells_round = rounds(config) && field_type(config) == Type::f64;
  return cells_round ? ceil_div(phase.splits, additions_per_cell) : 1;
}

/// Words at the start of the workspace: a ticket per block, and padding that aligns the cells.
std::int64_t tickets_of(const Phase& phase) {
  return phase.config.global_acc == GlobalAcc::two_pass ? 0 : ceil_div(blocks_of(phase), 2) * 2;
}

/// What the blocks of ragged data divide, or the vectors of columns.
std::int64_t columns_of(const Phase& phase) {
  if (phase.config.schedule == Schedule::columns) return column_run(phase);
  if (phase.config.schedule == Schedule::sort) return 1;
  return phase.config.schedule == Schedule::bin_results ? volume(phase.nest.kept)
                                                        : width_of(phase.nest);
}

std::size_t ragged_workspace_bytes(const Phase& phase) {
  constexpr std::int64_t head_bytes = 24;
  const bool bins = info(phase.config.schedule).job == Job::bins;
  const std::int64_t count = bins ? volume(phase.nest.kept) : width_of(phase.nest);
  const std::int64_t each =
      bins ? 8 * bin_cells(phase.config) : 2 * phase.splits * state_bytes(phase.config);
  if (!bins && phase.splits == 1) return 0;
  if (count > (std::int64_t{1} << 62) / each)
    refuse("{} outputs are too many: the workspace's size overflows 63 bits",
           volume(phase.nest.kept));
  return static_cast<std::size_t>(count * each + (bins ? 0 : phase.splits * head_bytes));
}

class LaunchPacker : public Packer {
 public:
  explicit LaunchPacker(const KernelConfig& config) : Packer(config.index_bits), config_(config) {}

  void put_offset(const NestAxis& axis) {
    put_indices(std::span(axis.input_strides).first(sources_of(config_)));
  }

  void put_axes(const std::vector<NestAxis>& axes, int rank) {
    for (std::size_t i = 0; i < static_cast<std::size_t>(rank); ++i) {
      const NestAxis axis = i < axes.size() ? axes[i] : NestAxis();
      put_indices({axis.extent});
      put_offset(axis);
      put_indices({axis.dst_strides[0] + axis.index_stride,
                   i + 1 < axes.size() ? reciprocal(axis.extent) : 0});
    }
  }

  void put_dst_strides(const std::vector<NestAxis>& axes) {
    for (std::size_t output = 0; output < config_.outputs.size(); ++output) {
      for (std::size_t i = 0; i < static_cast<std::size_t>(config_.kept_rank); ++i) {
        put_indices({i < axes.size() ? axes[i].dst_strides[output] : 0});
      }
    }
  }

  /// A struct of each operator's struct, or of a char in its place. With no `values`, zeros.
  void put_params(const Parameters* values) {
    std::size_t widest = 1;
    for (const KeyOutput& output : config_.outputs)
      widest = std::max(widest, params_alignment(output, config_));
    align(widest);
    for (const KeyOutput& output : config_.outputs) {
      const OperatorFile& file = OperatorFile::of(output.alg);
      if (!file.params) {
        put('\0');
        continue;
      }
      align(params_alignment(output, config_));
      for (const Field& field : *file.params) {
        put_scalar(values != nullptr ? values->value(field, file) : 0,
                   resolve(field.type, output, config_));
      }
      align(params_alignment(output, config_));
    }
    align(widest);
  }

  /// results_t. Only a plan's `last` phase clears the padding.
  void put_results(const Nest& nest, const Parameters* values, bool last) {
    if (config_.result_rank == 0) return put('\0');
    align(std::max<std::size_t>(size_of(config_.post_type),
                                static_cast<std::size_t>(config_.index_bits) / 8));
    const std::vector<PostOp> post_ops = values != nullptr
                                             ? all_post_ops(values->desc())
                                             : std::vector<PostOp>(all_post_ops(config_).size());
    for (const PostOp& post_op : post_ops) {
      for (const double constant : constants_of(post_op)) put_scalar(constant, config_.post_type);
    }
    put_scalar(0, config_.post_type);
    const ResultMap* map = nest.results.get();
    put_indices({nest.dst_offsets[0],
                 map != nullptr && map->has_more_padding && last ? map->numbers : 0,
                 map != nullptr ? map->run : 1});
    const std::size_t count = map != nullptr ? map->axes.size() : 0;
    const ResultMap::Axis unused{.strides = std::vector<std::int64_t>(
                                     config_.outputs.size() + post_tensor_types(config_).size())};
    for (std::size_t i = 0; i < static_cast<std::size_t>(config_.result_rank); ++i) {
      const ResultMap::Axis& axis = i < count ? map->axes[i] : unused;
      put_indices(
          {axis.extent, i + 1 < count ? reciprocal(axis.extent) : 0, axis.weight, axis.limit});
      put_indices(std::span(axis.padded).first(config_.outputs.size()));
      put_indices(axis.strides);
    }
  }

 private:
  void put_scalar(long double value, Type type) {
    if (type == Type::f64) return put(static_cast<double>(value));
    if (type == Type::f32) return put(static_cast<float>(value));
    const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                : static_cast<std::uint64_t>(value);
    switch (size_of(type)) {
      case 1: return put(static_cast<std::uint8_t>(bits));
      case 2: return put(static_cast<std::uint16_t>(bits));
      case 4: return put(static_cast<std::uint32_t>(bits));
      default: return put(bits);
    }
  }

  /// With s = ceil(log2(d)), n / d = (mul_hi(n, reciprocal) + n) >> s. It is never 0.
  [[nodiscard]] std::int64_t reciprocal(std::int64_t divisor) const {
    const auto d = static_cast<std::uint64_t>(divisor);
    const __uint128_t excess = std::bit_ceil(d) - d;
    return static_cast<std::int64_t>((excess << config_.index_bits) / d + 1);
  }

  const KernelConfig& config_;
};

}  // namespace

const Phase& main_phase(const Plan& plan) {
  return *std::find_if(plan.phases.begin(), plan.phases.end() - 1,
                       [](const Phase& phase) { return phase.config.schedule != Schedule::sort; });
}

bool needs_zeros(const Plan& plan) {
  return info(main_phase(plan).config.schedule).job != Job::segments;
}

std::int64_t blocks_of(const Phase& phase) {
  if (phase.config.grouping != Grouping::axes)
    return ceil_div(columns_of(phase), phase.block_outputs);
  if (const std::int64_t run = phase.nest.kept.front().extent;
      phase.config.schedule == Schedule::short_rows || stacks_runs(phase))
    return volume(phase.nest.kept) / run * ceil_div(run, phase.block_outputs);
  const bool padded = phase.config.schedule == Schedule::columns && phase.stacked_rows == 1;
  return ceil_div(padded ? column_vectors(phase) * phase.config.vect_size : volume(phase.nest.kept),
                  phase.block_outputs);
}

std::size_t workspace_bytes(const Phase& phase) {
  const KernelConfig& config = phase.config;
  if (config.global_acc == GlobalAcc::none) return 0;
  if (config.grouping != Grouping::axes) return ragged_workspace_bytes(phase);
  const std::int64_t slot_bytes = config.global_acc == GlobalAcc::atomic
                                      ? std::int64_t{8} * field_count(config)
                                      : state_bytes(config);
  return static_cast<std::size_t>(4 * tickets_of(phase) +
                                  slots_of(phase) * volume(phase.nest.kept) * slot_bytes);
}

std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase) {
  const KernelConfig& config = phase.config;
  if (config.schedule == Schedule::sort) return sort_values(plan, phase);
  const Nest& nest = phase.nest;
  const Walk walk = info(config.schedule).walk(phase);
  const NestAxis& run = nest.reduced.front();
  std::vector<NestAxis> positions = nest.reduced;
  positions.front().extent = std::max<std::int64_t>(walk.run_positions, 1);
  positions.front().index_stride *= walk.stride;
  for (std::int64_t& stride : positions.front().input_strides) stride *= walk.stride;
  if (stacks_runs(phase)) positions.erase(positions.begin());

  LaunchPacker packer(config);
  packer.put(nest.count);
  packer.put_indices({volume(nest.kept), phase.block_outputs, blocks_of(phase), walk.positions()});
  packer.put_offset(run);
  packer.put_indices({run.index_stride, nest.index_offset, walk.runs, walk.edge,
                      static_cast<std::int64_t>(nest.lead), nest.src_offset() % config.vect_size,
                      config.local_acc, phase.stacked_rows, slots_of(phase), tickets_of(phase)});
  packer.put_axes(nest.kept, config.kept_rank);
  packer.put_axes(positions, config.reduced_rank);
  packer.put_dst_strides(nest.kept);
  packer.put_params(parameters);
  packer.put_indices({nest.kept.back().extent, columns_of(phase), nest.source_rows});
  packer.put_results(nest, parameters, &phase == &plan.phases.back());
  return packer.finish();
}

std::vector<Binding> bindings(const Plan& plan, const Phase& phase) {
  const KernelConfig& config = phase.config;
  const KernelConfig& main = main_phase(plan).config;
  std::size_t input = sources_of(main);  // the first list's number
  const int index_bytes = config.index_bits / 8;
  if (config.schedule == Schedule::sort)
    return {{Binding::input, input},
            {Binding::status},
            {.kind = Binding::workspace, .unit = index_bytes}};
  std::vector<Binding> all;
  const bool has_sources = config.load != Load::states || config.schedule == Schedule::records;
  for (std::size_t i = 0; has_sources && i < sources_of(config); ++i)
    all.push_back({Binding::input, i, phase.nest.input_offsets[i]});
  const ResultMap* map = phase.nest.results.get();
  for (std::size_t i = 0; i < config.outputs.size(); ++i)
    all.push_back(
        {Binding::output, i, map != nullptr ? map->offsets[i] : phase.nest.dst_offsets[i]});
  if (config.partial) {  // the first destination's buffer holds the records
    all[all.size() - config.outputs.size()].offset *=
        record_bytes(config) / static_cast<std::int64_t>(size_of(config.outputs[0].dst_type));
  }

  std::array<Binding, 3> lists{{{Binding::none}, {Binding::none}, {Binding::status}}};
  if (main.grouping == Grouping::segments || main.grouping == Grouping::gathers)
    lists[0] = {Binding::input, input++};
  if (main.grouping == Grouping::keys || main.grouping == Grouping::gathers)
    lists[1] = {Binding::input, input++};
  if (config.grouping == Grouping::keys && info(config.schedule).job == Job::segments) {
    const SortLayout layout = sort_layout(plan);
    lists = {{{Binding::workspace, 0, layout.offsets, index_bytes},
              {Binding::workspace, 0, layout.indices, index_bytes},
              {}}};
  }
  for (std::size_t i = 0, count = post_tensor_types(config).size(); i < count; ++i)
    all.push_back(
        {Binding::input, input + i, map != nullptr ? map->offsets[config.outputs.size() + i] : 0});
  if (config.grouping != Grouping::axes) all.insert(all.end(), lists.begin(), lists.end());
  all.push_back({Binding::workspace});
  return all;
}

std::vector<std::size_t> argument_sizes(const KernelConfig& config) {
  const Plan any{{{.nest = {.kept = {{}}, .reduced = {{}}}, .config = config}}};
  std::vector<std::size_t> sizes;
  for (std::size_t i = bindings(any, any.phases[0]).size(); i > 0; --i)
    sizes.insert(sizes.end(), {sizeof(void*), sizeof(std::int64_t)});
  sizes.push_back(launch_values(nullptr, any, any.phases[0]).size());
  return sizes;
}

}  // namespace clfold
