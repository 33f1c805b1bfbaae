// How elements become the integers that the select family's kernels sort.
#include "families/select/select.hpp"
#include "tensors/types.hpp"
#include "write/glue.hpp"

namespace clfold::selections {
namespace {

Type element_type(const KernelConfig& config) {
  return fed_types(config.outputs.front(), config).front();
}

/// A narrow float is decoded to f32, of which only the sign, the exponent and its fraction matter.
int code_bits(const KernelConfig& config) {
  const TypeRow& type = info(element_type(config));
  if (type.kind == TypeRow::floating && type.size < 4) return 9 + type.fraction_bits;
  return element_type(config) == Type::boolean ? 1 : 8 * type.size;
}

int code_bytes(const KernelConfig& config) { return code_bits(config) > 32 ? 8 : 4; }

/// Extremes need their indices. A stage needs tags too, to keep only some of many equal elements.
bool is_tagged(const KernelConfig& config) {
  return takes_k(config) || info(config.schedule).role == ScheduleRow::prepares;
}

int stored_code_bytes(const KernelConfig& config) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(ceil_div(code_bits(config), 8))));
}

std::string_view unsigned_of(int bytes) {
  return std::array{"uchar", "ushort", "uint", "ulong"}.at(
      static_cast<std::size_t>(std::countr_zero(static_cast<unsigned>(bytes))));
}

/// All of the operators have states with the same fields, and take the same elements.
std::string state_functions(const KernelConfig& config) {
  const std::size_t outputs = config.outputs.size();
  const std::string_view first = outputs > 1 ? "s.s0" : "s";
  const std::string fields = outputs > 1
                                 ? "  s.s@.value = value, s.s@.next = next, s.s@.place = place;\n"
                                 : "  s.value = value, s.next = next, s.place = place;\n";
  return fmt::format(
      "element_t state_element(state_t s) {{ return {0}.value; }}\n"
      "long state_place(state_t s) {{ return {0}.place; }}\n"
      "element_t item_element(item_t x, params_t params) {{ return state_element(op_map(x, 0, "
      "params)); }}\n\n"
      "state_t selected(element_t value, element_t next, long place) {{\n  state_t s;\n{1}  return "
      "s;\n}}\n",
      first, repeat(outputs, fields));
}

}  // namespace

std::int64_t entry_bytes(const KernelConfig& config) {
  if (!is_tagged(config)) return code_bytes(config);
  return code_bytes(config) == 4 && config.index_bits == 32 ? 8 : 16;
}

std::int64_t stored_bytes(const KernelConfig& config) {
  return takes_k(config) ? entry_bytes(config) : stored_code_bytes(config);
}

void add_entries(KernelWriter& writer, Prelude constants) {
  const KernelConfig& config = writer.config;
  const TypeRow& element = info(element_type(config));
  const std::string_view value = info(element.value_type).storage;
  const std::string_view code = unsigned_of(code_bytes(config));
  const Ranking ranking = ranking_of(config.outputs.front().alg);
  constants.type("element_t", value)
      .type("code_t", code)
      .type("stored_code_t", unsigned_of(stored_code_bytes(config)))
      .define("as_element", fmt::format("as_{}", value))
      .define("as_code", fmt::format("as_{}", code))
      .define("CODE_WIDTH", 8 * code_bytes(config))
      .define("CODE_BITS", code_bits(config))
      .define("LAST_CODE", fmt::format("{:#x}U{}", UINT64_MAX >> (64 - code_bits(config)),
                                       code_bytes(config) == 8 ? "L" : ""))
      .define("LOWEST_ELEMENT", element.lowest)
      .define("HIGHEST_ELEMENT", is_float(element_type(config)) ? "INFINITY" : element.highest)
      .flag("LARGEST_FIRST", ranking == Ranking::largest)
      .flag("TAKES_K", takes_k(config))
      .flag("USES_INDEX", any_operator(config, &OperatorFile::uses_index))
      .define("MOST_JOBS", most_jobs)
      .define("LINEAR", static_cast<int>(QuantileMethod::linear))
      .define("LOWER", static_cast<int>(QuantileMethod::lower))
      .define("HIGHER", static_cast<int>(QuantileMethod::higher))
      .define("MIDPOINT", static_cast<int>(QuantileMethod::midpoint));
  writer.add_reducer(constants);
  writer.add_job("meeting");
  writer.add(generated_section(state_functions(config)));
  writer.add(is_float(element_type(config)) ? "select/entries/codes_float.cl"
                                            : "select/entries/codes_integer.cl");
  if (entry_bytes(config) == 16) {
    writer.add("select/entries/entries_wide.cl");
  } else {
    writer.add_all(
        {is_tagged(config) ? "select/entries/entries_tagged.cl" : "select/entries/entries_bare.cl",
         "select/entries/entries_native.cl"});
  }
  writer.add_all(
      {"select/entries/entries.cl",
       takes_k(config) ? "select/entries/stored_entries.cl" : "select/entries/stored_codes.cl",
       ranking == Ranking::quantile ? "select/quantile.cl" : "select/median.cl",
       config.partial ? "select/results_listed.cl" : "select/results.cl", "select/emit.cl",
       "select/counts.cl"});
}

Unroll walk_unroll(const KernelConfig& config, const Policy& /*policy*/) {
  if (config.group_size == 1) return {1, 1};
  return sources_of(config) > 2 || element_bytes(config) > 4 ? Unroll{8, 4} : Unroll{16, 8};
}

void check_walk(const KernelConfig& config) {
  check_range("tail_unroll_factor", config.tail_unroll_factor, config.full_unroll_factor, false,
              " with this full_unroll_factor");
}

void add_walk(KernelWriter& writer, std::string_view name) {
  Section walk =
      file_section(writer.config.group_size == 1 ? "select/walk_cpu.cl" : "select/walk.cl");
  walk.text = instantiate(walk.text, name);
  writer.add(walk);
}

}  // namespace clfold::selections
