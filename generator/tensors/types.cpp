#include "tensors/types.hpp"

#include "table.hpp"
#include "text/templates.hpp"

namespace clfold {
namespace {

constexpr auto floating = TypeRow::floating;
constexpr auto sint = TypeRow::signed_integer;
constexpr auto uint = TypeRow::unsigned_integer;

constexpr auto types = std::to_array<TypeRow>({
    {"f16", "float16 half fp16", 2, floating, Type::f32, "ushort", "", "", "0x7e00", 10},
    {"bf16", "bfloat16", 2, floating, Type::f32, "ushort", "", "", "0x7fc0", 7},
    {"f32", "float32 single fp32", 4, floating, Type::f32, "float", "-FLT_MAX", "FLT_MAX",
     "as_float(0x7fc00000)", 23},
    {"f64", "float64 double fp64", 8, floating, Type::f64, "double", "-DBL_MAX", "DBL_MAX",
     "as_double(0x7ff8000000000000)", 52},
    {"s8", "int8", 1, sint, Type::s8, "char", "CHAR_MIN", "CHAR_MAX"},
    {"s16", "int16 i16", 2, sint, Type::s16, "short", "SHRT_MIN", "SHRT_MAX"},
    {"s32", "int32 i32", 4, sint, Type::s32, "int", "INT_MIN", "INT_MAX"},
    {"s64", "int64 i64", 8, sint, Type::s64, "long", "LONG_MIN", "LONG_MAX"},
    {"u8", "uint8", 1, uint, Type::u8, "uchar", "0", "UCHAR_MAX"},
    {"u16", "uint16", 2, uint, Type::u16, "ushort", "0", "USHRT_MAX"},
    {"u32", "uint32", 4, uint, Type::u32, "uint", "0", "UINT_MAX"},
    {"u64", "uint64", 8, uint, Type::u64, "ulong", "0", "ULONG_MAX"},
    {"bool", "bool_ boolean", 1, uint, Type::u8, "uchar", "0", "1"},
    {"f8_e4m3", "float8_e4m3fn", 1, floating, Type::f32, "uchar", "-448", "448", "0x7f", 3},
    {"f8_e5m2", "float8_e5m2", 1, floating, Type::f32, "uchar", "-57344", "57344", "0x7f", 2},
    {"c64", "complex64", 8, floating, Type::c64, "c64_t", "", "", "", 23, Type::f32},
    {"c128", "complex128", 16, floating, Type::c128, "c128_t", "", "", "", 52, Type::f64},
});

Type of_size(TypeRow::Kind kind, int size) {
  const auto matches = [&](const TypeRow& row) {
    return row.kind == kind && row.size == std::min(size, 8);
  };
  return static_cast<Type>(std::ranges::find_if(types, matches) - types.begin());
}

}  // namespace

Type promote(Type a, Type b) {
  if (a == b || b == Type::boolean) return a;
  if (a == Type::boolean) return b;
  if (is_complex(a) || is_complex(b)) return complex_of(promote(part_of(a), part_of(b)));
  if (info(a).kind > info(b).kind) std::swap(a, b);
  const TypeRow& first = info(a);
  const TypeRow& second = info(b);
  if (first.kind == second.kind) {
    if (first.size == second.size) return Type::f32;
    return first.size > second.size ? a : b;
  }
  // A float or a signed integer holds every value of a later kind that has half its size.
  return first.size > second.size ? a : of_size(first.kind, 2 * second.size);
}

std::string template_of(Type type) {
  std::string own = fmt::format("types/{}.cl", to_string(type));
  if (has_template(own)) return own;
  if (!is_float(type)) return "types/integer.cl";
  if (is_complex(type)) return "types/complex.cl";
  return size_of(type) == 1 ? "types/f8.cl" : "types/float.cl";
}

Type edge_type(Type type) {
  if (type == Type::f16) return type;
  return is_float(type) ? info(type).value_type : Type::f64;
}

Type unsigned_type(Type type) {
  return info(type).kind == sint ? of_size(uint, info(type).size) : type;
}

const TypeRow& info(Type type) { return row_of(types, type, "type"); }
std::vector<Type> all_types() { return values_of<Type>(types); }
std::size_t size_of(Type type) { return static_cast<std::size_t>(info(type).size); }
std::string_view to_string(Type type) { return info(type).name; }
Type parse_type(std::string_view text) { return parse_row<Type>(types, text, "type"); }

}  // namespace clfold
