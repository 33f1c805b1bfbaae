#include "write/laws_source.hpp"

#include "write/glue.hpp"
#include "write/sections.hpp"

namespace clfold {

std::string laws_source(const KernelConfig& config, const Target& target) {
  SectionList list(config, target);
  const KeyOutput& output = config.outputs.front();
  list.add(Prelude()
               .add_contract(config, std::to_string(law_tile))
               .add_output(output, config)
               .define("RESULT_VALUES", std::max(OperatorFile::of(output.alg).values, 1)));
  list.add(generated_section(input_type(config.src_types.size())));
  list.add_operator(output);
  list.add_all({"loads/items.cl", "layers/absorb.cl", "layers/words.cl", "layers/stored.cl"});
  list.add(generated_section(
      fmt::format("result_t result_of(state_t s, long count, int value, input_t x, params_t "
                  "params) {{\n  return {};\n}}\n",
                  applies(config) ? "op_apply(x, 1, op_summarise(s, count, params), params)"
                                  : "op_finish(s, count, value, params)")));
  list.add(in_full(file_section("checks/laws.cl")));
  return "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n" +
         for_compiler(assemble(list.sections), target);
}

}  // namespace clfold
