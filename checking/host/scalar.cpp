#include "host/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace clfold::checking {
namespace {

template <class T>
T raw(const std::byte* at) {
  T value{};
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
Real load_native(const std::byte* at) {
  return static_cast<Real>(raw<T>(at));
}

template <class T>
void store_native(Real value, std::byte* at) {
  const auto narrowed = static_cast<T>(value);
  std::memcpy(at, &narrowed, sizeof narrowed);
}

Real load_bool(const std::byte* at) { return *at != std::byte{0} ? 1 : 0; }

Real load_bf16(const std::byte* at) {
  return std::bit_cast<float>(std::uint32_t{raw<std::uint16_t>(at)} << 16);
}

void store_bf16(Real value, std::byte* at) {
  store_native<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> 16, at);
}

Real load_f16(const std::byte* at) {
  const unsigned bits = raw<std::uint16_t>(at);
  const unsigned exponent = bits >> 10 & 31;
  const std::uint64_t fraction = bits & 1023;
  const std::uint64_t units = exponent == 0 ? fraction : (1024 + fraction) << (exponent - 1);
  const Real special = fraction == 0 ? INFINITY : NAN;
  const Real magnitude = exponent == 31 ? special : static_cast<Real>(units) * 0x1p-24L;
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

void store_f16(Real value, std::byte* at) {
  Real bits = std::isnan(value) ? 0x7e00 : 0x7c00;
  if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), -14);
    bits = (exponent + 14) * 1024 + std::ldexp(std::abs(value), 10 - exponent);
  }
  store_native<std::uint16_t>(bits + (std::signbit(value) ? 0x8000 : 0), at);
}

template <class T>
constexpr ScalarType native(char kind) {
  return {kind, std::numeric_limits<T>::digits, std::numeric_limits<T>::max_exponent,
          load_native<T>, store_native<T>};
}

constexpr std::array<ScalarType, 13> scalar_types{{
    {'f', 11, 16, load_f16, store_f16},
    {'f', 8, 128, load_bf16, store_bf16},
    native<float>('f'),
    native<double>('f'),
    native<std::int8_t>('i'),
    native<std::int16_t>('i'),
    native<std::int32_t>('i'),
    native<std::int64_t>('i'),
    native<std::uint8_t>('u'),
    native<std::uint16_t>('u'),
    native<std::uint32_t>('u'),
    native<std::uint64_t>('u'),
    {'b', 1, 0, load_bool, store_native<std::uint8_t>},
}};

}  // namespace

const ScalarType& scalar_type(Type type) { return scalar_types.at(static_cast<std::size_t>(type)); }

Real narrow(Real value, Type type) {
  if (type == Type::f32) return static_cast<float>(value);
  if (type == Type::f64) return static_cast<double>(value);
  if (type == Type::boolean) return value != 0 ? 1 : 0;
  const ScalarType& to = scalar_type(type);
  if (to.kind != 'f') {
    if (std::isnan(value)) return 0;
    const auto highest = static_cast<Real>(~std::uint64_t{0} >> (64 - to.digits));
    return std::clamp(std::rint(value), to.kind == 'i' ? -highest - 1 : 0, highest) + 0;
  }
  if (!std::isfinite(value) || value == 0) return value;
  const int unit = std::max(std::ilogb(value), 2 - to.max_exponent) - (to.digits - 1);
  const Real rounded = std::ldexp(std::rint(std::ldexp(value, -unit)), unit);
  return std::ilogb(rounded) >= to.max_exponent ? value * INFINITY : rounded;
}

std::string to_text(Real value, Type type) {
  if (std::isnan(value)) return "nan";
  if (type == Type::boolean) return value != 0 ? "true" : "false";
  if (type == Type::f64) return fmt::format("{}", static_cast<double>(value));
  if (is_float(type)) return fmt::format("{}", static_cast<float>(value));
  return value < 0 ? fmt::format("{}", static_cast<std::int64_t>(value))
                   : fmt::format("{}", static_cast<std::uint64_t>(value));
}

}  // namespace clfold::checking
