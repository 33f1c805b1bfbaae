// Short runs of the fastest reduced axis, where the next output's run follows each, as the planes
// of an NCHW tensor do. The columns schedule reads the runs of a block's outputs as one row.
#pragma once

#include "schedules.hpp"

namespace clfold {

/// Whether that is possible, and faster than the rows schedule.
bool suits_stacked_runs(const Phase& phase, const Target& target, const Pins& pins);

/// Lays out a phase of the columns schedule so. If that is impossible, it changes nothing.
bool stack_runs(Phase& phase, const Request& request);

/// Whether the phase is laid out so.
bool stacks_runs(const Phase& phase);

}  // namespace clfold
