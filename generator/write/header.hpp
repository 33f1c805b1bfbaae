// The header for users' kernels, and the programs that follow it.
#pragma once

#include <clfold/key.hpp>
#include <clfold/program.hpp>

namespace clfold {

/// The target whose lanes the header uses.
Target header_target(const Target& target, const HeaderOptions& options);

/// What #line calls the user's text. It leaves out the folder, so that a program is cached and
/// bundled wherever its file is.
std::string shown_name(const ProgramDesc& desc);

/// The same program, with that name for its file.
ProgramDesc without_folder(ProgramDesc desc);

}  // namespace clfold
