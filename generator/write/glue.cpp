#include "write/glue.hpp"

#include <fmt/format.h>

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

}  // namespace clfold
