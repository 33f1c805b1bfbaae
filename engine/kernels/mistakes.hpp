#pragma once

#include <clfold/key.hpp>
#include <clfold/program.hpp>

namespace clfold {

/// For a kernel that did not compile, with this `log`. If a user's operator is the cause, refuses
/// it by its own file and line: in libclang's words where there is one, or else in the log's.
void blame_operators(const KernelConfig& config, const Target& target, std::string_view log);

/// The same for a user's program, which is always taken to be the cause.
[[noreturn]] void blame_program(const ProgramDesc& desc, const Target& target,
                                std::string_view log);

}  // namespace clfold
