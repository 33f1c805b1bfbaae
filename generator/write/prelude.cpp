#include "write/prelude.hpp"

#include <bit>

#include "families/keys.hpp"
#include "operators/parameters.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "tensors/blocks.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

/// An unsigned type of the given size, for moving a vector's bytes.
std::string word_type(int bytes) {
  if (bytes <= 4) return bytes == 1 ? "uchar" : (bytes == 2 ? "ushort" : "uint");
  return bytes <= 64 ? fmt::format("uint{}", bytes / 4) : "ulong16";
}

std::string_view value_type(Type type) { return info(info(type).value_type).storage; }

std::string_view tile_sum_type(Type src, Type acc, bool on_cpu) {
  if (on_cpu && is_byte_integer(src)) return "short";  // of which a vector holds more
  if (!is_float(src) && info(src).size <= 4) return info(src).size <= 2 ? "int" : "long";
  return is_float(acc) ? info(acc).storage : "ulong";
}

}  // namespace

Prelude& Prelude::type(std::string_view name, std::string_view value) {
  types_ += fmt::format("typedef {} {};\n", value, name);
  return *this;
}

Prelude& Prelude::add_values(const std::vector<Type>& types) {
  type("value_t", value_type(types.front()));
  for (std::size_t i = 0; i < types.size(); ++i)
    type(fmt::format("value{}_t", i), value_type(types[i]));
  return *this;
}

Prelude& Prelude::add_complex(const KernelConfig& config) {
  if (std::ranges::none_of(config.src_types, is_complex) &&
      std::ranges::none_of(config.outputs, is_complex, &KeyOutput::dst_type))
    return *this;
  types_.insert(
      0, "typedef struct { float re, im; } c64_t;\ntypedef struct { double re, im; } c128_t;\n");
  return *this;
}

Prelude& Prelude::add_contract(const KernelConfig& config, std::string_view tile) {
  add_complex(config).add_values(config.src_types);
  type("index_t", config.index_bits == 32 ? "int" : "long");
  type("uindex_t", config.index_bits == 32 ? "uint" : "ulong");
  define("TILE", tile);
  flag("INDICES_RISE", config.reduced_rank == 1);
  return *this;
}

Prelude& Prelude::add_kernel(const KernelConfig& config) {
  define("INPUTS", config.src_types.size());
  define("OUTPUTS", config.outputs.size());
  define("INDEX_BITS", config.index_bits);
  define("KEPT_RANK", config.kept_rank);
  define("REDUCED_RANK", config.reduced_rank);
  define("GROUP_SIZE", config.group_size);
  define("VECT_SIZE", config.vect_size);
  define("FULL_UNROLL", config.full_unroll_factor);
  define("TAIL_UNROLL", config.tail_unroll_factor);
  add_contract(config, info(config.schedule).tile);
  define("LEVELS", rounds(config) ? 3 : 1);
  return *this;
}

Prelude& Prelude::add_cpu_lanes(const KernelConfig& config) {
  // Vector code takes a lane's words apart most cheaply if they are as wide as the state's fields.
  const KeyOutput& output = config.outputs.front();
  const int field = info(output.acc_type).size;
  const bool plain = config.secondary_alg != SecondaryAlg::none;
  const int bytes = plain ? info(field_type(config)).size : std::max(field, 4);
  type("lane_word_t", bytes == 8 ? "ulong" : word_type(bytes));
  define("LANES", info(config.schedule).columns ? strip_columns(config) : config.vect_size);
  // A strip of costly states goes a short stage at a time, and asks for later stages on the way.
  const bool ahead = info(config.schedule).columns && !plain;
  flag("STAGES_READ_AHEAD", ahead);
  return define("STAGE_LANES", copies_to_stage(config) ? "VECT_SIZE" : (ahead ? "64" : "LANES"));
}

Prelude& Prelude::add_lanes(const Target& target, int subgroup_size) {
  define("SUBGROUP_SIZE", subgroup_size);
  // Smaller sub-groups share one of the hardware's, all of whose lanes must exchange together.
  flag("INDEPENDENT_SUBGROUPS",
       target.independent_subgroups && subgroup_size == target.subgroup_size);
  return *this;
}

Prelude& Prelude::add_plain(const KernelConfig& config) {
  define("PLAIN_STATE", config.secondary_alg != SecondaryAlg::none);
  if (config.secondary_alg == SecondaryAlg::none) return *this;
  const TypeRow& field = info(field_type(config));
  const std::string_view operation = to_string(config.secondary_alg);
  const std::string_view verb = config.secondary_alg == SecondaryAlg::sum ? "add" : operation;
  type("field_t", field.storage);
  define("REDUX", fmt::format("\"{}.{}32\"", verb, field.name.front()));
  define("sub_group_fold", fmt::format("sub_group_reduce_{}", verb));
  return *this;
}

Prelude& Prelude::add_input(Type src, const KernelConfig& config) {
  type("src_t", info(src).storage);
  type("value_t", value_type(src));
  type("word_t", word_type(config.vect_size * info(src).size));
  return define("SRC_FRACTION_BITS", info(src).fraction_bits);
}

Prelude& Prelude::add_output(const KeyOutput& output, const KernelConfig& config) {
  const OperatorKind kind = kind_of(output.alg);
  // With nothing to fold, min and max give the source type's limits, however wide the accumulator.
  const Type src = fed_types(output, config).front();
  add_accumulator(output.acc_type,
                  kind == OperatorKind::selection && !is_float(src) ? src : output.acc_type);
  type("tile_sum_t",
       tile_sum_type(src, output.acc_type, info(config.schedule).devices == ScheduleRow::cpus));
  add_conversion(result_type(output), output.dst_type);
  type("dst_word_t", word_type(std::min(config.vect_size * info(output.dst_type).size, 16)));
  define("ALL_SKIPPED_IS_NAN",
         (kind == OperatorKind::selection || kind == OperatorKind::magnitude) &&
             is_float(output.acc_type) && !output.has_initial);
  define("PARAMS_BYTES", own_params_of(output, config, nullptr).bytes().size());
  define("STATE_BYTES", state_bytes(output, config));
  if (kind == OperatorKind::binning) {
    const Type edges = edge_type(src);
    type("guess_t", value_type(edges));
    type("guess_bits_t", edges == Type::f64 ? "ulong" : "uint");
    define("as_guess_bits", edges == Type::f64 ? "as_ulong" : "as_uint");
    define("EDGE_FRACTION_BITS", info(edges).fraction_bits);
    define("EDGE_LEAST_EXPONENT", fmt::format("({})", least_exponent(edges)));
  }
  if (output.alg.built_in() && output.alg.applies())
    define("DST_HIGHEST", info(output.dst_type).highest);
  if (config.reproducible) define("CANONICAL_NAN", info(output.dst_type).nan);
  if (!is_binned(output, config)) return *this;
  define("BINS", bins_of(output.acc_type));
  return flag("SQUARES", config.power == Power::two);
}

Prelude& Prelude::add_conversion(Type result, Type dst) {
  type("result_t", info(result).storage);
  type("dst_t", info(dst).storage);
  define("DST_FRACTION_BITS", info(dst).fraction_bits);
  // SPIR-V has no rounding between integers, and its translator rejects a conversion that names
  // one. llvmpipe crashes on a conversion straight from a float to a char.
  const char* to_integer = is_float(result) ? "_sat_rte" : "_sat";
  if (is_float(result) && dst == Type::s8)
    return define("convert_dst(x)", "convert_char_sat(convert_int_sat_rte(x))");
  define("convert_dst",
         fmt::format("convert_{}{}", info(dst).storage, is_float(dst) ? "" : to_integer));
  return *this;
}

Prelude& Prelude::add_results(const KernelConfig& config) {
  type("post_t", info(config.post_type).storage);
  define("POST_OPS", all_post_ops(config).size());
  define("PLACES", config.outputs.size() + post_tensor_types(config).size());
  define("RESULT_RANK", config.result_rank);
  define("RECORD_WORDS", record_bytes(config) / 4);
  if (config.padding_bits == 0) return *this;
  const PaddingFields fields = PaddingFields::wide(std::popcount(config.padding_bits), true);
  define("PADDING_BITS",
         fmt::format("{:#x}{}", config.padding_bits, config.index_bits == 32 ? "U" : "UL"));
  const bool uses_index = any_operator(config, &OperatorFile::uses_index);
  define("INDEX_MASK", fmt::format("{:#x}L", uses_index ? fields.unit(0) - 1 : 0));
  return *this;
}

Prelude& Prelude::add_accumulator(Type accumulator, Type limits) {
  const TypeRow& acc = info(accumulator);
  type("acc_t", acc.storage);
  type("acc_bits_t", acc.size == 8 ? "ulong" : "uint");
  define("as_acc", fmt::format("as_{}", acc.storage));
  define("as_acc_bits", acc.size == 8 ? "as_ulong" : "as_uint");
  define("ACC_LOWEST", info(limits).lowest);
  define("ACC_HIGHEST", info(limits).highest);
  define("ACC_DIGITS", acc.size == 8 ? 53 : 24);
  define("ACC_BIAS", acc.size == 8 ? 1023 : 127);
  define("ACC_TINY", acc.size == 8 ? "DBL_MIN" : "FLT_MIN");
  return *this;
}

}  // namespace clfold
