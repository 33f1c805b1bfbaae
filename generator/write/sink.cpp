#include <fmt/format.h>

#include "operators/post_ops.hpp"
#include "write/glue.hpp"

namespace clfold {
namespace {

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
  return fmt::format(
      "typedef struct {{\n{}  global uint *workspace;\n}} sink_t;\n\n"
      "void emit_result(sink_t sink, const launch_t *launch, index_t output, state_t state, long "
      "count) {{\n"
      "  const index_t number = launch->results.origin + locate_output(launch, output).out;\n"
      "  const places_t places = find_places(&launch->results, number);\n"
      "  if (places.is_padding) return;\n{}}}\n\n"
      "void store_zeros(sink_t sink, places_t places, index_t run) {{\n{}}}\n",
      fields, emit, zeros);
}

}  // namespace clfold
