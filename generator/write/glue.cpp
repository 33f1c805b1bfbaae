#include "write/glue.hpp"

#include <fmt/format.h>

#include "families/keys.hpp"
#include "operators/post_ops.hpp"
#include "strings.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

std::string record(std::string_view name, const std::string& fields) {
  return fmt::format("typedef struct {{\n{}}} {};\n\n", fields, name);
}

std::string function(std::string_view head, const std::string& body) {
  return fmt::format("{} {{\n{}}}\n\n", head, body);
}

/// The element of one input, in a variable of type input_t.
std::string element_of(std::string_view variable, std::size_t input, std::size_t inputs) {
  return inputs == 1 ? std::string(variable) : fmt::format("{}.x{}", variable, input);
}

constexpr std::string_view map_head = "state_t op_map(input_t x, long index, params_t params)";
constexpr std::string_view absorb_head =
    "state_t op_absorb(state_t s, const input_t x[TILE], const long index[TILE], params_t params)";

/// How many post-ops, and tensors of post-ops, the lines so far have used.
struct Counts {
  std::size_t post_ops = 0;
  std::size_t tensors = 0;
};

/// Where a result goes in one of the PLACES. In a loop over its values, that is the `value`'s
/// place.
std::string place_of(std::size_t place, bool several) {
  return fmt::format(
      fmt::runtime(several ? "places.at[{0}] + value * launch->results.value_strides[{0}]"
                           : "places.at[{0}]"),
      place);
}

/// The line that applies a post-op to `x<output>`.
std::string post_op_line(const KeyPostOp& post_op, std::size_t output, std::size_t outputs,
                         bool several, Counts& counts) {
  std::string operands =
      fmt::format("constants[{}], constants[{}]", 2 * counts.post_ops, 2 * counts.post_ops + 1);
  ++counts.post_ops;
  if (post_op.alg == PostAlg::sum)
    operands = fmt::format("post{0}_decode(sink.dst{0}[{1}]), {2}", output,
                           place_of(output, several), operands);
  if (post_op.tensor_type) {
    operands = fmt::format("tensor{0}_decode(sink.tensor{0}[{1}])", counts.tensors,
                           place_of(outputs + counts.tensors, several));
    ++counts.tensors;
  }
  return fmt::format("  x{0} = post_{1}(x{0}, {2});\n", output, to_string(post_op.alg), operands);
}

/// The lines that finish an output's result and store it.
std::string result_lines(const KernelConfig& config, std::size_t i, Counts& counts) {
  const std::size_t outputs = config.outputs.size();
  const int values = OperatorFile::of(config.outputs[i].alg).values;
  const std::string own = outputs > 1 ? fmt::format("out{}_", i) : "";
  const std::string finish =
      fmt::format("{}op_finish(state{}, count, {}, launch->params{})", own,
                  outputs > 1 ? fmt::format(".s{}", i) : "", values > 0 ? "value" : "0",
                  outputs > 1 ? fmt::format(".p{}", i) : "");
  std::string lines;
  std::string result = fmt::format("{}encode({})", own, finish);
  if (!config.outputs[i].post_ops.empty()) {
    lines = fmt::format("  post_t x{} = {};\n", i, finish);
    for (const KeyPostOp& post_op : config.outputs[i].post_ops)
      lines += post_op_line(post_op, i, outputs, values > 0, counts);
    result = fmt::format("post{0}_encode(x{0})", i);
  }
  lines += fmt::format("  {}store_run(sink.dst{} + {}, {},\n            launch->results.run);", own,
                       i, place_of(i, values > 0), result);
  if (values == 0) return lines + '\n';
  return fmt::format("#pragma unroll\n  for (int value = 0; value < {}; ++value) {{\n  {}\n  }}\n",
                     values, replace_all(lines, "\n", "\n  "));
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

std::string input_type(std::size_t inputs) {
  if (inputs == 1) return "typedef value_t input_t;\n";
  return "// One element of each input.\n" + record("input_t", repeat(inputs, "  value@_t x@;\n"));
}

std::string input_test(const KernelConfig& config) {
  const std::size_t n = config.src_types.size();
  std::vector<std::string> tests;
  const std::string masked = config.masked ? "!" + element_of("x", n - 1, n) : "false";
  if (config.masked) tests.push_back(masked);
  for (std::size_t i = 0; config.skip_nan && i < n; ++i) {
    const Type type = config.src_types[i];
    if (!is_float(type)) continue;
    tests.push_back(fmt::format(
        fmt::runtime(is_complex(type) ? "({0}.re != {0}.re) | ({0}.im != {0}.im)" : "({0} != {0})"),
        element_of("x", i, n)));
  }
  if (tests.empty()) tests.emplace_back("false");
  return function("bool input_is_left_out(input_t x)",
                  fmt::format("  return {};\n", fmt::join(tests, " | "))) +
         function("bool input_is_masked(input_t x)", fmt::format("  return {};\n", masked));
}

std::string finish_of_several(const OperatorFile& file, std::string_view name) {
  return function(
      "result_t op_finish(state_t s, long count, int value, params_t params)",
      fmt::format(
          "  result_t results[{}];\n  {}_finish(s, count, results{});\n  return results[value];\n",
          file.values, name, file.params ? ", params" : ""));
}

std::string feed_function(const Feed& feed, std::size_t i, const Fields& params,
                          std::span<const Type> sources) {
  std::vector<std::string> all;
  for (const auto& [name, input] : feed.expression.inputs) {
    // A real number takes the expression's type, so that no integer wraps or drops a remainder.
    const bool converts = !is_complex(sources[input]) && sources[input] != Type::boolean;
    all.push_back(converts ? fmt::format("fed_value{}_t {}", i, name)
                           : fmt::format("value{}_t {}", input, name));
  }
  for (const std::string& name : feed.expression.params)
    all.push_back(fmt::format("{} {}", info(params.front().type.type).storage, name));
  if (all.empty()) all.emplace_back("void");
  return fmt::format("fed_value{0}_t fed_x{0}({1}) {{ return {2}; }}\n", i, fmt::join(all, ", "),
                     feed.expression.text);
}

std::string feed_caller(const std::vector<Feed>& feeds, const Fields& params, std::size_t inputs) {
  std::string fields = "  inner_params_t inner;\n";
  for (const Field& field : params)
    fields += fmt::format("  {} of_{};\n", info(field.type.type).storage, field.name);
  std::vector<std::string> calls;
  for (const Feed& feed : feeds) {
    std::vector<std::string> all;
    all.reserve(feed.expression.inputs.size() + feed.expression.params.size());
    for (const auto& input : feed.expression.inputs)
      all.push_back(element_of("x", input.second, inputs));
    for (const std::string& name : feed.expression.params) all.push_back("params.of_" + name);
    calls.push_back(fmt::format("fed_x{}({})", calls.size(), fmt::join(all, ", ")));
  }
  const std::string value =
      feeds.size() == 1 ? calls[0] : fmt::format("(fed_input_t){{{}}}", fmt::join(calls, ", "));
  return record("params_t", fields) + function("fed_input_t fed_input(input_t x, params_t params)",
                                               fmt::format("  return {};\n", value));
}

std::string spread_inputs(const OperatorFile& file, std::string_view name) {
  const std::size_t n = file.folded_inputs;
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

std::string applying_binding(const OperatorFile& file, std::string_view name, bool spreads) {
  const std::string_view params = file.params ? ", params" : "";
  const bool own_value = file.names.contains(file.name + "_left_out");
  return fmt::format("typedef {}_summary summary_t;\n\n", name) +
         function("summary_t op_summarise(state_t s, long count, params_t params)",
                  fmt::format("  return {}_finish(s, count{});\n", name, params)) +
         function("result_t op_apply(input_t x, long index, summary_t summary, params_t params)",
                  fmt::format("  return {}_apply({}index, summary{});\n", name,
                              spreads ? repeat(file.inputs, "x.x@, ") : "x, ", params)) +
         function("result_t op_left_out(void)", own_value
                                                    ? fmt::format("  return {}_left_out();\n", name)
                                                    : "  return (result_t){0};\n");
}

std::string late_loads(const KernelConfig& config) {
  const std::size_t n = config.src_types.size();
  std::size_t folded = 0;
  for (const KeyOutput& output : config.outputs)
    folded = std::max(folded, folded_sources(output.alg));
  std::string lines;
  for (std::size_t i = folded; n > 1 && i + (config.masked ? 1 : 0) < n; ++i)
    lines += fmt::format("  packet.p{0} = in{0}_gather_packet(src.at{0}, src.step.of[{0}]);\n", i);
  return "// Loads the inputs that no operator folds, which then need no registers before.\n" +
         function("packet_t with_late_inputs(packet_t packet, source_t src)",
                  lines + "  return packet;\n");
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
  std::string lines;
  if (folds_to_apply(config))
    lines = "  store_record((global uint *)sink.dst0, output, state, count);\n";
  for (std::size_t i = applies(config) ? 1 : 0; i < n; ++i) {
    lines += fmt::format(
        "  sink.dst{0}[locate_result(launch, {0}, output)] =\n"
        "      out{0}_encode(out{0}_op_finish(state.s{0}, count, 0, launch->params.p{0}));\n",
        i);
  }
  return record("sink_t",
                repeat(n, n > 1 ? "  global out@_dst_t *dst@;\n" : "  global dst_t *dst@;\n") +
                    "  global uint *workspace;  // all zeros before and after a call\n") +
         function(
             "void emit_result(sink_t sink, const launch_t *launch, index_t output, state_t "
             "state,\n                 long count)",
             lines);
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
    fields += fmt::format("  global {}dst_t *dst{};\n", own, i);
    emit += result_lines(config, i, counts);
    zeros += fmt::format(
        "  if (!places.outside[{1}]) {0}store_run(sink.dst{1} + places.at[{1}], 0, run);\n", own,
        i);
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
