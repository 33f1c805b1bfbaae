// OpenCL C as CUDA C++. What a source says either keeps its meaning or fails to compile.
#pragma once

#include <string>
#include <string_view>

namespace clfold {

/// The namespace that holds a translated source. The built-ins of OpenCL C are in the one around
/// it, where they hide CUDA's functions and types of the same names.
inline constexpr std::string_view cuda_namespace = "clf::code";

/// Rewrites a source line for line, and puts the built-ins that it uses before it. Text after a
/// `#line` that names no template counts as a user's, and may use vectors and any shift.
std::string to_cuda(std::string_view source);

/// Definitions of the built-ins that the `code` names. Unless `with_vectors`, a vector's name is
/// left to mean CUDA's own struct, which can be copied but has no arithmetic.
std::string cuda_built_ins(std::string_view code, bool with_vectors);

/// Whether this is the name of a vector type, such as "float4".
bool is_vector_type(std::string_view name);

}  // namespace clfold
