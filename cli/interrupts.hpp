// Ctrl-C, and the other signals that ask a process to end.
#pragma once

#include <stop_token>

namespace clfold::cli {

/// From now on such a signal first ends the tool's child processes and removes its temporary files.
/// Call this before there is a second thread.
void clean_up_on_interrupt();

/// From now on the first such signal only requests a stop. A second one ends the tool.
std::stop_token postpone_interrupt();

/// Ends the tool by a signal that was postponed, if there was one.
void end_if_interrupted();

}  // namespace clfold::cli
