// The keys of a problem that have readers of their own. A file's path counts from `folder`.
#pragma once

#include <array>
#include <clfold/problem.hpp>

#include "values.hpp"

namespace clfold {

/// The operators that `alg` names, and then any others that `operator` defines, with their maps.
std::vector<Operator> read_operators(const json& object, const std::filesystem::path& folder);
Params read_params(const json& value);
/// A whole number stays one, so that it keeps all 64 bits.
Scalar read_scalar(const json& value);

/// For a problem that has its sources.
void read_mask(Problem& problem, const json& value, const std::filesystem::path& folder);

/// Sets the type, shape, strides, offset or layout of a TensorDesc or an OutputDesc. Returns false
/// for any other field.
bool set_tensor_field(auto& tensor, std::string_view field, const json& value) {
  if (field == "type") tensor.type = type_named(value);
  if (field == "shape") tensor.shape = numbers(value, extent);
  if (field == "strides") tensor.strides = numbers(value, stride);
  if (field == "offset") tensor.offset = number<std::int64_t>(value);
  if (field == "layout") tensor.layout = trimmed(value);
  return field == "type" || field == "shape" || field == "strides" || field == "offset" ||
         field == "layout";
}

inline constexpr std::array<std::string_view, 9> list_keys{
    "segments",  "segments_type", "indices",     "indices_type", "keys",
    "keys_type", "bins",          "missing_key", "weighted"};

/// For a problem that has its inputs. A path among the `overrides` counts from the current folder.
void read_lists(Problem& problem, const json& object, const ProblemKeys& overrides,
                const std::filesystem::path& folder);

/// For a problem that is complete and checked, except for its post-ops.
void read_post_ops(Problem& problem, const json& value, const std::filesystem::path& folder);

inline constexpr std::array<std::string_view, 3> own_program_keys{"program", "defines",
                                                                  "divergent"};

ProgramDesc read_program(const json& object, const std::filesystem::path& folder,
                         const std::filesystem::path& operators_folder);

/// Comes before the mask, whose shape depends on it. read_lists then completes the indices.
void read_weighted(Problem& problem, const json& object);

}  // namespace clfold
