// The finite list of kernels from which the planner chooses. Each family lists its own.
#pragma once

#include <clfold/problem.hpp>

namespace clfold {

/// Every kernel that a call of the problem can use on the target, whatever the number of compute
/// units and the buffers' byte offsets; for a shape with `any_extent`, at any size and offset too.
/// A few may never be chosen. Each is a source_key.
std::vector<KernelConfig> candidates(const Problem& problem, const Target& target);

struct Candidate {
  KernelConfig config;
  Target target;  ///< for which `generate` takes it
};

/// The candidates of the target, and of each of its devices that has smaller groups or lacks f64.
std::vector<Candidate> candidates_with_fallbacks(const Problem& problem, const Target& target);

}  // namespace clfold
