#include "families/arguments.hpp"

#include <fmt/format.h>

#include <bit>

#include "families/keys.hpp"
#include "operators/parameters.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/launch.hpp"
#include "tensors/inputs.hpp"
#include "tensors/result_map.hpp"
#include "write/glue.hpp"

namespace clfold {
namespace {

/// Whether the kernel takes the call's sources or a partial result, and not the workspace's states.
bool takes_sources(const KernelConfig& config) {
  if (config.grouping == Grouping::tensors) return false;
  return config.load != Load::states || info(config.schedule).reads_records;
}

/// With s = ceil(log2(d)), n / d = (mul_hi(n, reciprocal) + n) >> s. The slowest axis needs none.
void add_reciprocal(Struct& axis, std::int64_t extent, bool slowest, const KernelConfig& config) {
  const auto d = static_cast<std::uint64_t>(extent);
  const __uint128_t excess = std::bit_ceil(d) - d;
  const auto reciprocal =
      slowest ? 0 : static_cast<std::int64_t>((excess << config.index_bits) / d + 1);
  axis.array("uindex_t reciprocal", {&reciprocal, 1}, "of the extent; 0 marks the slowest axis");
}

void add_result_axes(Struct& results, const KernelConfig& config, const ResultMap* map) {
  const std::size_t count = map != nullptr ? map->axes.size() : 0;
  const ResultMap::Axis unused{.strides = std::vector<std::int64_t>(
                                   config.outputs.size() + post_tensor_types(config).size())};
  const auto fill = [&](Struct& fields, std::size_t i) {
    const ResultMap::Axis& axis = i < count ? map->axes[i] : unused;
    fields.indices({{"extent", axis.extent}});
    add_reciprocal(fields, axis.extent, i + 1 >= count, config);
    fields.indices({{"weight", axis.weight}}, "one step here, in steps along a padded dimension");
    fields.indices({{"limit", axis.limit}}, "that dimension's extent, on the last of its axes");
    fields.array("index_t padded[OUTPUTS]", std::span(axis.padded).first(config.outputs.size()),
                 "its extent with each destination's padding");
    fields.array("index_t strides[PLACES]", axis.strides);
  };
  results.structs("result_axis_t", "axes[RESULT_RANK]",
                  static_cast<std::size_t>(config.result_rank), fill);
}

/// An offset_t: how far each source moves for one step along the axis.
std::vector<std::int64_t> source_strides(const NestAxis& axis, const KernelConfig& config) {
  const auto all = all_input_strides(axis);
  return {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(sources_of(config))};
}

void add_axes(Struct& launch, std::string_view name, const std::vector<NestAxis>& axes, int rank,
              const KernelConfig& config, bool kept) {
  const auto fill = [&](Struct& fields, std::size_t i) {
    const NestAxis axis = i < axes.size() ? axes[i] : NestAxis();
    fields.indices({{"extent", axis.extent}});
    fields.array("offset_t src_stride", source_strides(axis, config));
    fields.indices({{"out_stride", kept ? axis.dst_strides[0] : axis.index_stride}},
                   "in the destination, or in the index if the axis is reduced");
    add_reciprocal(fields, axis.extent, i + 1 >= axes.size(), config);
  };
  launch.structs("axis_t", name, static_cast<std::size_t>(rank), fill);
}

void add_dst_strides(Struct& launch, const Phase& phase) {
  std::vector<NestAxis> axes = phase.nest.kept;
  axes.resize(static_cast<std::size_t>(phase.config.kept_rank));
  std::vector<std::int64_t> strides;
  for (std::size_t output = 0; output < phase.config.outputs.size(); ++output) {
    for (const NestAxis& axis : axes) strides.push_back(axis.dst_strides[output]);
  }
  // Mesa 22 would take the wrong size for an array of arrays.
  launch.array("index_t dst_strides[OUTPUTS * KEPT_RANK]", strides);
}

/// params_t is a struct of each operator's own struct, or of a char in its place.
void add_params(Struct& launch, const KernelConfig& config, const Parameters* values) {
  Struct all;
  for (std::size_t i = 0; i < config.outputs.size(); ++i) all.append(params_of(i, config, values));
  launch.opaque("params_t params", all);
}

/// results_t, for results/map.cl. Only a plan's last phase clears the padding.
void add_results(Struct& launch, const Plan& plan, const Phase& phase, const Parameters* values) {
  const KernelConfig& config = phase.config;
  const ResultMap* map = phase.nest.results.get();
  std::vector<PostOp> post_ops(all_post_ops(config).size());
  if (values != nullptr) post_ops = all_post_ops(values->desc());
  Struct constants;
  for (const PostOp& post_op : post_ops) {
    for (const double constant : constants_of(post_op))
      put_scalar(constants, constant, config.post_type);
  }
  put_scalar(constants, 0, config.post_type);
  const bool clears = map != nullptr && map->has_more_padding && &phase == &plan.phases.back();
  launch.structs("results_t", "results", 1, [&](Struct& results, std::size_t) {
    results.opaque("post_t constants[2 * POST_OPS + 1]", constants,
                   "alpha and beta of each post-op");
    results.indices({{"origin", phase.nest.dst_offsets[0]}},
                    "the number of the nest's first result");
    results.indices({{"numbers", clears ? map->numbers : 0}}, "how many to search for padding");
    results.indices({{"run", map != nullptr ? map->run : 1}},
                    "a result and the zeros just after it");
    add_result_axes(results, config, map);
    if (!has_several_values(config)) return;
    const std::vector<std::int64_t> none(config.outputs.size() + post_tensor_types(config).size());
    results.array("index_t value_strides[PLACES]", map != nullptr ? map->value_strides : none,
                  "between the values of one result");
  });
}

std::size_t list_count(Grouping grouping) {
  if (grouping == Grouping::gathers) return 2;
  return has_lists(grouping) ? 1 : 0;
}

}  // namespace

std::vector<Argument> usual_arguments(const Plan& plan, const Phase& phase) {
  const KernelConfig& config = phase.config;
  std::vector<Argument> all;
  for (std::size_t i = 0, count = takes_sources(config) ? sources_of(config) : 0; i < count; ++i) {
    all.push_back(
        {count > 1 ? fmt::format("const global in{}_src_t *restrict ", i) : "source_t restrict ",
         count > 1 ? fmt::format("src{}", i) : "src",
         {Binding::input, i, input_offset(phase.nest, i)}});
  }
  const ResultMap* map = phase.nest.results.get();
  const std::size_t outputs = config.outputs.size();
  for (std::size_t i = 0; i < outputs; ++i) {
    std::int64_t offset = map != nullptr ? map->offsets[i] : phase.nest.dst_offsets[i];
    if (config.partial && i == 0)  // the first destination's buffer holds the records
      offset *=
          record_bytes(config) / static_cast<std::int64_t>(size_of(config.outputs[0].dst_type));
    all.push_back(
        {outputs > 1 ? fmt::format("global out{}_dst_t *restrict ", i) : "global dst_t *restrict ",
         outputs > 1 ? fmt::format("dst{}", i) : "dst",
         {Binding::output, i, offset}});
    if (i > 0 || !folds_to_apply(config)) continue;
    const int unit = static_cast<int>(size_of(config.outputs[0].dst_type));
    all.back().binding = {Binding::workspace, 0, records_offset(plan) / unit, unit};
  }
  // Among a call's inputs, the post-ops' tensors follow the sources and the lists.
  const KernelConfig& main = main_phase(plan).config;
  const std::size_t first_tensor = sources_of(main) + list_count(main.grouping);
  for (std::size_t i = 0, count = post_tensor_types(config).size(); i < count; ++i) {
    all.push_back(
        {fmt::format("const global tensor{}_src_t *restrict ", i),
         fmt::format("tensor{}", i),
         {Binding::input, first_tensor + i, map != nullptr ? map->offsets[outputs + i] : 0}});
  }
  all.push_back({"global uint *", "workspace", {Binding::workspace}});
  return all;
}

std::string sink_statements(const KernelConfig& config) {
  const std::size_t outputs = config.outputs.size();
  return fmt::format("  const sink_t sink = {{{}{}workspace + workspace_offset}};\n",
                     outputs > 1 ? repeat(outputs, "dst@ + dst@_offset, ") : "dst + dst_offset, ",
                     repeat(post_tensor_types(config).size(), "tensor@ + tensor@_offset, "));
}

std::string sink_and_source(const KernelConfig& config) {
  std::string source = takes_sources(config) ? "src + src_offset" : "(source_t)sink.workspace";
  if (sources_of(config) > 1) {
    source =
        fmt::format("{{{}{}}}", repeat(sources_of(config), "src@ + src@_offset, "),
                    info(config.schedule).columns ? "launch.kept[0].src_stride" : "launch.step");
  }
  return fmt::format("{}  const source_t source = {};\n{}", sink_statements(config), source,
                     config.blocked_dst ? "  clear_padding(sink, &launch);\n" : "");
}

void add_step_fields(Struct& launch, const Phase& phase) {
  const Nest& nest = phase.nest;
  launch.array("offset_t step", source_strides(nest.reduced.front(), phase.config),
               "the stride of the fastest reduced axis");
  launch.indices({{"lead", static_cast<std::int64_t>(nest.lead)},
                  {"skew", nest.src_offset() % phase.config.vect_size}},
                 "the leading input, and how far into a vector it starts");
}

void add_result_fields(Struct& launch, const Plan& plan, const Phase& phase,
                       const Parameters* values, const std::vector<NestAxis>& reduced) {
  const KernelConfig& config = phase.config;
  add_axes(launch, "kept[KEPT_RANK]", phase.nest.kept, config.kept_rank, config, true);
  if (!reduced.empty())
    add_axes(launch, "reduced[REDUCED_RANK]", reduced, config.reduced_rank, config, false);
  if (config.outputs.size() > 1 && config.result_rank == 0) add_dst_strides(launch, phase);
  add_params(launch, config, values);
  if (config.result_rank > 0) add_results(launch, plan, phase, values);
}

}  // namespace clfold
