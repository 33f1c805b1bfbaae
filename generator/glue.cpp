#include "glue.hpp"

#include <fmt/format.h>

#include "launch.hpp"
#include "post_ops.hpp"
#include "schedules.hpp"

namespace clfold {
namespace {

/// Joins a copy of `pattern` for each number below `count`, with that in place of each @.
std::string repeat(std::size_t count, std::string_view pattern, std::string_view separator = "") {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) all += separator;
    for (const char c : pattern) all += c == '@' ? std::to_string(i) : std::string(1, c);
  }
  return all;
}

std::string record(std::string_view name, const std::string& fields) {
  return fmt::format("typedef struct {{\n{}}} {};\n\n", fields, name);
}

std::string function(std::string_view head, const std::string& body) {
  return fmt::format("{} {{\n{}}}\n\n", head, body);
}

constexpr std::string_view map_head = "state_t op_map(input_t x, long index, params_t params)";
constexpr std::string_view absorb_head =
    "state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params)";

}  // namespace

std::string input_type(const KernelConfig& config) {
  const std::size_t n = config.src_types.size();
  if (n == 1) return "typedef value_t input_t;\nbool input_isnan(input_t x) { return x != x; }\n";
  return "// One element of each input.\n" + record("input_t", repeat(n, "  value@_t x@;\n")) +
         function("bool input_isnan(input_t x)",
                  fmt::format("  return {};\n", repeat(n, "isnan((float)x.x@)", " | ")));
}

std::string spread_inputs(const OperatorFile& file, std::string_view name) {
  const std::size_t n = file.inputs;
  const std::string_view params = file.params ? ", params" : "";
  std::string text = function(
      map_head, fmt::format("  return {}_map({}index{});\n", name, repeat(n, "x.x@, "), params));
  if (!file.absorbs) return text;
  return text + function(absorb_head, fmt::format("{}#pragma unroll\n  for (int i = 0; i < TILE; "
                                                  "++i) {};\n  return {}_absorb(s, {}index{});\n",
                                                  repeat(n, "  value@_t x@[TILE];\n"),
                                                  repeat(n, "x@[i] = x[i].x@", ", "), name,
                                                  repeat(n, "x@, "), params));
}

std::string joined_sources(const KernelConfig& config) {
  const std::size_t n = config.src_types.size();
  return record("source_t", repeat(n, "  const global in@_src_t *at@;\n") +
                                "  offset_t step;  // between the elements of a vector\n") +
         function("source_t seek(source_t src, offset_t offset)",
                  repeat(n, "  src.at@ += offset.of[@];\n") + "  return src;\n") +
         function(
             "item_t load_item(source_t src)",
             fmt::format("  return (item_t){{{}}};\n", repeat(n, "in@_decode(*src.at@)", ", "))) +
         record("packet_t", repeat(n, "  in@_packet_t p@;\n")) +
         function("packet_t load_packet(source_t src)",
                  fmt::format("  return (packet_t){{{}}};\n",
                              repeat(n, "in@_gather_packet(src.at@, src.step.of[@])",
                                     ",\n                    "))) +
         function("void decode_packet(packet_t packet, item_t x[VECT_SIZE])",
                  fmt::format(
                      "{}#pragma unroll\n  for (int v = 0; v < VECT_SIZE; ++v) x[v] = "
                      "(item_t){{{}}};\n",
                      repeat(n, "  value@_t x@[VECT_SIZE];\n  in@_decode_packet(packet.p@, x@);\n"),
                      repeat(n, "x@[v]", ", ")));
}

std::string fused_operator(const KernelConfig& config) {
  const std::size_t n = config.outputs.size();
  const auto each = [&](std::string_view head, std::string_view call) {
    return function(head, fmt::format("  return (state_t){{{}}};\n",
                                      repeat(n, call, ",\n                   ")));
  };
  return "// The operators above as one, which is all that the schedule sees.\n\n" +
         record("state_t", repeat(n, "  out@_state_t s@;\n")) +
         record("params_t", repeat(n, "  out@_params_t p@;\n")) +
         each("state_t op_identity(void)", "out@_op_identity()") +
         each(map_head, "out@_op_map(x, index, params.p@)") +
         each("state_t op_combine(state_t a, state_t b, params_t params)",
              "out@_op_combine(a.s@, b.s@, params.p@)") +
         each(absorb_head, "out@_op_absorb(s.s@, x, index, params.p@)");
}

std::string fused_sink(const KernelConfig& config) {
  const std::size_t n = config.outputs.size();
  return record("sink_t", repeat(n, "  global out@_dst_t *dst@;\n") +
                              "  global uint *workspace;  // all zeros before and after a call\n") +
         function(
             "void emit_result(sink_t sink, const launch_t *launch, index_t output, state_t "
             "state,\n                 long count)",
             repeat(n,
                    "  sink.dst@[locate_result(launch, @, output)] =\n"
                    "      out@_encode(out@_op_finish(state.s@, count, launch->params.p@));\n"));
}

std::string kernel_function(const KernelConfig& config, std::string_view attribute) {
  const auto kernel = [&](std::string_view parameters, std::string_view body) {
    return fmt::format(
        "kernel {}__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void {}(\n"
        "    {}) {{\n  local scratch_t scratch;\n{}}}\n",
        attribute, kernel_name, parameters, body);
  };
  const std::string entries =
      "const global entry_t *entries, long entries_offset, global uint *status, long "
      "status_offset,\n    ";
  if (config.schedule == Schedule::sort) {
    return kernel(entries + "global index_t *workspace, long workspace_offset, const sort_t launch",
                  "  const buffers_t buffers = {entries + entries_offset, status + status_offset,\n"
                  "                             workspace + workspace_offset};\n"
                  "  sort_step(&launch, buffers, &scratch);\n");
  }
  const bool dense = config.grouping == Grouping::axes;
  const std::size_t sources = sources_of(config);
  const std::size_t outputs = config.outputs.size();
  const std::size_t tensors = post_tensor_types(config).size();
  std::string parameters = "source_t restrict src, long src_offset,\n    ";
  std::string source = "src + src_offset";
  if (config.load == Load::states && config.schedule != Schedule::records) {
    parameters = "";
    source = "(source_t)sink.workspace";
  } else if (sources > 1) {
    parameters = repeat(sources, "const global in@_src_t *restrict src@, long src@_offset,\n    ");
    source =
        fmt::format("{{{}{}}}", repeat(sources, "src@ + src@_offset, "),
                    info(config.schedule).columns ? "launch.kept[0].src_stride" : "launch.step");
  }
  parameters += outputs > 1
                    ? repeat(outputs, "global out@_dst_t *restrict dst@, long dst@_offset,\n    ")
                    : "global dst_t *restrict dst, long dst_offset,\n    ";
  parameters +=
      repeat(tensors, "const global tensor@_src_t *restrict tensor@, long tensor@_offset,\n    ");
  if (!dense) parameters += "const global segment_t *offsets, long offsets_offset,\n    " + entries;
  std::string body = dense ? "  local merge_scratch_t merge_scratch;\n" : "";
  body += fmt::format(
      "  const sink_t sink = {{{}{}workspace + workspace_offset}};\n  const source_t source = "
      "{};\n",
      outputs > 1 ? repeat(outputs, "dst@ + dst@_offset, ") : "dst + dst_offset, ",
      repeat(tensors, "tensor@ + tensor@_offset, "), source);
  if (config.blocked_dst) body += "  clear_padding(sink, &launch);\n";
  body += dense ? "  fold_blocks(source, sink, &launch, &scratch, &merge_scratch);\n"
                : "  const lists_t lists = {offsets + offsets_offset, entries + entries_offset,\n"
                  "                         status + status_offset};\n"
                  "  fold_blocks(source, sink, &launch, lists, &scratch);\n";
  return kernel(parameters + "global uint *workspace, long workspace_offset, const launch_t launch",
                body);
}

}  // namespace clfold
