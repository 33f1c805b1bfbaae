// The keys of a problem for ragged data.
#pragma once

#include <array>
#include <clfold/problem.hpp>

#include "values.hpp"

namespace clfold {

inline constexpr std::array<std::string_view, 7> list_keys{
    "segments", "segments_type", "indices", "indices_type", "keys", "keys_type", "bins"};

/// For a problem that has its inputs. A file's path counts from `folder`, unless it is one of the
/// `overrides`.
void read_lists(Problem& problem, const json& object, const ProblemKeys& overrides,
                const std::filesystem::path& folder);

}  // namespace clfold
