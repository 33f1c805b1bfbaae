// The keys of a problem that is a user's program.
#pragma once

#include <array>
#include <clfold/program.hpp>

#include "values.hpp"

namespace clfold {

inline constexpr std::array<std::string_view, 3> own_program_keys{"program", "defines",
                                                                  "divergent"};

/// A file's name counts from `folder`, and an operator's from `operators_folder`.
ProgramDesc read_program(const json& object, const std::filesystem::path& folder,
                         const std::filesystem::path& operators_folder);

}  // namespace clfold
