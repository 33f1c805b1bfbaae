#include "write/glue.hpp"

#include <fmt/format.h>

#include "operators/post_ops.hpp"

namespace clfold {
namespace {

std::string record(std::string_view name, const std::string& fields) {
  return fmt::format("typedef struct {{\n{}}} {};\n\n", fields, name);
}

std::string function(std::string_view head, const std::string& body) {
  return fmt::format("{} {{\n{}}}\n\n", head, body);
}

constexpr std::string_view map_head = "state_t op_map(input_t x, long index, params_t params)";
constexpr std::string_view absorb_head =
    "state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params)";

/// How many post-ops, and tensors of post-ops, the lines so far have used.
struct Counts {
  std::size_t post_ops = 0;
  std::size_t tensors = 0;
};

/// The line that applies a post-op to `x<output>`.
std::string post_op_line(const KeyPostOp& post_op, std::size_t output, std::size_t outputs,
                         Counts& counts) {
  std::string operands =
      fmt::format("constants[{}], constants[{}]", 2 * counts.post_ops, 2 * counts.post_ops + 1);
  ++counts.post_ops;
  if (post_op.alg == PostAlg::sum)
    operands = fmt::format("post{0}_decode(sink.dst{0}[places.at[{0}]]), {1}", output, operands);
  if (post_op.tensor_type) {
    operands = fmt::format("tensor{0}_decode(sink.tensor{0}[places.at[{1}]])", counts.tensors,
                           outputs + counts.tensors);
    ++counts.tensors;
  }
  return fmt::format("  x{0} = post_{1}(x{0}, {2});\n", output, to_string(post_op.alg), operands);
}

}  // namespace

std::string repeat(std::size_t count, std::string_view pattern, std::string_view separator) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) all += separator;
    for (const char c : pattern) all += c == '@' ? std::to_string(i) : std::string(1, c);
  }
  return all;
}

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

std::string joined_stages(const KernelConfig& config) {
  const std::size_t n = config.src_types.size();
  return function("void read_ahead(source_t src, int count, int bytes)",
                  repeat(n, "  in@_read_ahead(src.at@, count, bytes);\n")) +
         record("stage_t", repeat(n, "  in@_stage_t s@;\n")) +
         function("item_t staged_item(const stage_t *stage, int row, int lane)",
                  fmt::format("  return (item_t){{{}}};\n",
                              repeat(n, "in@_staged_item(&stage->s@, row, lane)",
                                     ",\n                  "))) +
         function("void stage_row(stage_t *stage, int row, source_t src, offset_t step, int width)",
                  repeat(n, "  in@_stage_row(&stage->s@, row, src.at@, step.of[@], width);\n")) +
         function(
             "void stage_rows(stage_t *stage, source_t src, const offset_t starts[TILE],\n"
             "                offset_t step, int width)",
             "  index_t own[TILE];\n" +
                 repeat(
                     n,
                     "#pragma unroll\n  for (int u = 0; u < TILE; ++u) own[u] = starts[u].of[@];\n"
                     "  in@_stage_rows(&stage->s@, src.at@, own, step.of[@], width);\n")) +
         function(
             "void stage_across(stage_t *stage, source_t src, int rows, offset_t row_step,\n"
             "                  offset_t step, int width, index_t more_lanes)",
             repeat(n,
                    "  in@_stage_across(&stage->s@, src.at@, rows, row_step.of[@], step.of[@], "
                    "width,\n"
                    "                   more_lanes);\n"));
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

std::string mapped_sink(const KernelConfig& config) {
  const std::size_t outputs = config.outputs.size();
  std::string fields;
  std::string emit = all_post_ops(config).empty()
                         ? ""
                         : "  const post_t *constants = launch->results.constants;\n";
  std::string zeros;
  Counts counts;
  for (std::size_t i = 0; i < outputs; ++i) {
    const std::string own = outputs > 1 ? fmt::format("out{}_", i) : "";
    const std::string finish =
        outputs > 1 ? fmt::format("out{0}_op_finish(state.s{0}, count, launch->params.p{0})", i)
                    : "op_finish(state, count, launch->params)";
    std::string value = fmt::format("{}encode({})", own, finish);
    if (!config.outputs[i].post_ops.empty()) {
      emit += fmt::format("  post_t x{} = {};\n", i, finish);
      for (const KeyPostOp& post_op : config.outputs[i].post_ops)
        emit += post_op_line(post_op, i, outputs, counts);
      value = fmt::format("post{0}_encode(x{0})", i);
    }
    const std::string store = fmt::format("{0}store_run(sink.dst{1} + places.at[{1}]", own, i);
    fields += fmt::format("  global {}dst_t *dst{};\n", own, i);
    emit += fmt::format("  {}, {},\n            launch->results.run);\n", store, value);
    zeros += fmt::format("  if (!places.outside[{}]) {}, 0, run);\n", i, store);
  }
  if (config.partial)
    emit =
        "  add_to_record((global uint *)sink.dst0, places.at[0], state, count, launch->params);\n";
  for (std::size_t k = 0; k < counts.tensors; ++k)
    fields += fmt::format("  const global tensor{0}_src_t *tensor{0};\n", k);
  const std::string find_places =
      "  const index_t number = launch->results.origin + locate_output(launch, output).out;\n"
      "  const places_t places = find_places(&launch->results, number);\n"
      "  if (places.is_padding) return;\n";
  return record("sink_t", fields + "  global uint *workspace;\n") +
         function(
             "void emit_result(sink_t sink, const launch_t *launch, index_t output, state_t state, "
             "long count)",
             find_places + emit) +
         fmt::format("void store_zeros(sink_t sink, places_t places, index_t run) {{\n{}}}\n",
                     zeros);
}

}  // namespace clfold
