// Single elements on the host. None of this is shared with the kernels, which it checks.
#pragma once

#include <clfold/descriptor.hpp>
#include <limits>
#include <string>

namespace clfold::checking {

/// Holds every value of every type exactly.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

struct ScalarType {
  char kind;         ///< NumPy's letter: f, i, u or b
  int digits;        ///< of a float's significand
  int max_exponent;  ///< a float is below 2 to this power
  Real (*load)(const std::byte*);
  void (*store)(Real, std::byte*);  ///< of a value that the type holds
  Real largest = 0;                 ///< of a float that saturates
  std::size_t parts = 1;            ///< a complex number has two, which the other fields describe
};

CLFOLD_API const ScalarType& scalar_type(Type type);
inline bool is_float(Type type) { return scalar_type(type).kind == 'f'; }

/// The nearest value of the type, ties to even. Integers and fp8 saturate, and integers take NaN as
/// 0.
CLFOLD_API Real narrow(Real value, Type type);

inline std::size_t parts_of(Type type) { return scalar_type(type).parts; }

/// Part 1 of a complex number is the imaginary one.
inline Real load(Type type, const std::byte* at, std::size_t part = 0) {
  return part < parts_of(type) ? scalar_type(type).load(part == 0 ? at : at + size_of(type) / 2)
                               : 0;
}

inline void store(Real value, Type type, std::byte* at, std::size_t part = 0) {
  scalar_type(type).store(narrow(value, type), part == 0 ? at : at + size_of(type) / 2);
}

/// The shortest text that reads back as the same value (as the same f32, for narrower floats).
CLFOLD_API std::string to_text(Real value, Type type);

}  // namespace clfold::checking
