// The operators that stand in for others where the order is `reproducible`.
#pragma once

#include "operators/operator_file.hpp"

namespace clfold {

/// Whether the output sums by arithmetic/binned.cl.
bool is_binned(const KeyOutput& output, const KernelConfig& config);

/// The file that stands in for its operator's. It has NAME where the operator's name goes.
const OperatorFile& binned_file(const KeyOutput& output);

/// They keep 60 bits below the largest term's first for f32, and 120 for f64: enough for a square.
int bins_of(Type acc_type);

/// Refuses a computation whose bits can depend on the order or the device.
void check_reproducible(const KernelConfig& config);

}  // namespace clfold
