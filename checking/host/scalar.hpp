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
};

CLFOLD_API const ScalarType& scalar_type(Type type);
inline bool is_float(Type type) { return scalar_type(type).kind == 'f'; }

/// The nearest value of the type, ties to even. Integers saturate, and take NaN as 0.
CLFOLD_API Real narrow(Real value, Type type);

inline Real load(Type type, const std::byte* at) { return scalar_type(type).load(at); }
inline void store(Real value, Type type, std::byte* at) {
  scalar_type(type).store(narrow(value, type), at);
}

/// The shortest text that reads back as the same value (as the same f32, for f16 and bf16).
CLFOLD_API std::string to_text(Real value, Type type);

}  // namespace clfold::checking
