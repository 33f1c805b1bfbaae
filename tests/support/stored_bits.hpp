// Seeded inputs, and the bits that order `reproducible` makes of them everywhere.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "host/host_lists.hpp"
#include "host/scalar.hpp"

namespace clfold::test {

inline constexpr std::int64_t stored_count = 30011;

/// Ordinary values; those of every exponent; large ones that cancel; a mean far from zero;
/// subnormals.
inline constexpr std::size_t stored_kinds = 5;

inline checking::Bytes stored_input(Type type, std::size_t kind) {
  const checking::ScalarType& scalar = checking::scalar_type(type);
  std::mt19937_64 random(kind);  // the standard fixes its numbers, but not those of a distribution
  checking::Bytes bytes(stored_count * size_of(type));
  checking::Real last = 0;
  for (std::size_t i = 0; i < stored_count; ++i) {
    const checking::Real unit = static_cast<checking::Real>(random()) * 0x1p-63L - 1;
    const auto exponent =
        static_cast<int>(random() % static_cast<unsigned>(2 * scalar.max_exponent - 20));
    const std::array values{
        unit + 0.25L, std::ldexp(unit, exponent - scalar.max_exponent),
        i % 3 == 0 ? std::ldexp(unit, 12) : (i % 3 == 1 ? -last : std::ldexp(unit, -14)),
        1 + std::ldexp(unit, 4 - scalar.digits), std::ldexp(unit, -scalar.max_exponent)};
    last = values.at(kind);
    checking::store(last, type, &bytes[i * size_of(type)]);
  }
  return bytes;
}

/// The sum, the mean, the variance and the 2-norm.
inline ReductionDesc stored_problem(Type type) {
  return {.src = {type, {stored_count}},
          .correction = 1,
          .order = Order::reproducible,
          .more_outputs = {{Alg::mean}, {Alg::variance}, {Alg::norm_lp_sum}}};
}

using StoredBits = std::array<std::uint64_t, 4>;

/// For f16, bf16, f32 and f64. Each is the exact result, rounded once to f32 or f64 and then to the
/// type.
inline constexpr std::array<std::array<StoredBits, stored_kinds>, 4> stored_bits{{
    {{{0x6f4c, 0x33f7, 0x3550, 0x56cc},
      {0x41e0, 0x66a, 0x266, 0x3c31},
      {0xd3c, 0x0, 0x7c00, 0x7c00},
      {0x7754, 0x3c00, 0x157, 0x596a},
      {0x8feb, 0x8000, 0x0, 0x1641}}},
    {{{0x45e9, 0x3e7f, 0x3eaa, 0x42d9},
      {0x74ef, 0x6d82, 0x7f80, 0x7667},
      {0x39a3, 0x3232, 0x4a67, 0x48a5},
      {0x46ea, 0x3f80, 0x3aab, 0x432d},
      {0x8201, 0x8000, 0x0, 0x2c8}}},
    {{{0x45e97747, 0x3e7ee9e0, 0x3eaa08e4, 0x42d97ee6},
      {0x74f122b1, 0x6d83a4d5, 0x7f800000, 0x7666de80},
      {0x39a83a16, 0x3237ae69, 0x4a66da41, 0x48a48167},
      {0x46ea7600, 0x3f800000, 0x2aab511c, 0x432d3ca1},
      {0x81fddbd1, 0x800008a9, 0x0, 0x2c8114f}}},
    {{{0x40bd2ee8dd3cdfb8, 0x3fcfdd3c0ca53ef6, 0x3fd5411c8e67db28, 0x405b2fdcc673259c},
      {0xfeb07563201877fc, 0xfdc1f874a018ce47, 0x7ff0000000000000, 0x7eb497e53323df92},
      {0x3f35074366817046, 0x3e46f5cdc8eb0680, 0x414cdb482fb60ec4, 0x4114902ce007d8ed},
      {0x40dd4ec000000000, 0x3ff0000000000000, 0x39b56a199ec70f61, 0x4065a79420efa601},
      {0x803fbb7aba8cdaa0, 0x800001152e073c3e, 0x0, 0x590229e05a9474}}},
}};

}  // namespace clfold::test
