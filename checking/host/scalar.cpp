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

/// The magnitudes of a one-byte float with so many bits of fraction, by their codes.
template <int Fraction>
const std::array<Real, 128>& f8_values() {
  static const std::array<Real, 128> values = [] {
    std::array<Real, 128> all{};
    Real step = Fraction == 3 ? 0x1p-9L : 0x1p-16L;
    for (std::size_t code = 1; code < all.size(); ++code) {
      all[code] = all[code - 1] + step;
      if (code % (1 << Fraction) == 0 && code > 1 << Fraction) step *= 2;
    }
    std::fill(all.begin() + (Fraction == 3 ? 127 : 124), all.end(), NAN);
    if (Fraction == 2) all[124] = INFINITY;
    return all;
  }();
  return values;
}

template <int Fraction>
Real load_f8(const std::byte* at) {
  const unsigned bits = raw<std::uint8_t>(at);
  return (bits > 127 ? -1 : 1) * f8_values<Fraction>()[bits % 128];
}

template <int Fraction>
void store_f8(Real value, std::byte* at) {
  const std::array<Real, 128>& values = f8_values<Fraction>();
  const auto code = std::find(values.begin(), values.end() - 1, std::abs(value)) - values.begin();
  *at = static_cast<std::byte>(code + (std::signbit(value) ? 128 : 0));
}

template <class T>
constexpr ScalarType native(char kind, std::size_t parts = 1) {
  return {kind,
          std::numeric_limits<T>::digits,
          std::numeric_limits<T>::max_exponent,
          load_native<T>,
          store_native<T>,
          0,
          parts};
}

constexpr std::array<ScalarType, 17> scalar_types{{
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
    {'f', 4, 8, load_f8<3>, store_f8<3>, 448},
    {'f', 3, 16, load_f8<2>, store_f8<2>, 57344},
    native<float>('f', 2),
    native<double>('f', 2),
}};

}  // namespace

const ScalarType& scalar_type(Type type) { return scalar_types.at(static_cast<std::size_t>(type)); }

Real narrow(Real value, Type type) {
  if (type == Type::f32 || type == Type::c64) return static_cast<float>(value);
  if (type == Type::f64 || type == Type::c128) return static_cast<double>(value);
  if (type == Type::boolean) return value != 0 ? 1 : 0;
  const ScalarType& to = scalar_type(type);
  if (to.kind != 'f') {
    if (std::isnan(value)) return 0;
    const auto highest = static_cast<Real>(~std::uint64_t{0} >> (64 - to.digits));
    return std::clamp(std::rint(value), to.kind == 'i' ? -highest - 1 : 0, highest) + 0;
  }
  if (to.largest > 0 && std::abs(value) > to.largest &&
      (std::isfinite(value) || type == Type::f8_e4m3))
    return std::copysign(to.largest, value);
  if (!std::isfinite(value) || value == 0) return value;
  const int unit = std::max(std::ilogb(value), 2 - to.max_exponent) - (to.digits - 1);
  const Real rounded = std::ldexp(std::rint(std::ldexp(value, -unit)), unit);
  return to.largest == 0 && std::ilogb(rounded) >= to.max_exponent ? value * INFINITY : rounded;
}

std::string to_text(Real value, Type type) {
  if (std::isnan(value)) return "nan";
  if (type == Type::boolean) return value != 0 ? "true" : "false";
  if (type == Type::f64 || type == Type::c128) return fmt::format("{}", static_cast<double>(value));
  if (is_float(type)) return fmt::format("{}", static_cast<float>(value));
  return value < 0 ? fmt::format("{}", static_cast<std::int64_t>(value))
                   : fmt::format("{}", static_cast<std::uint64_t>(value));
}

}  // namespace clfold::checking
