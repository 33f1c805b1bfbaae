// The finite list of kernels from which the planner chooses. Each family lists its own.
#pragma once

#include <clfold/problem.hpp>

namespace clfold {

/// Distinct keys, each of which is a source_key.
class KeyList {
 public:
  explicit KeyList(const Target& target) : target_(target) {}

  /// Adds the key, unless the target makes it impossible. A call at a byte offset that the plan did
  /// not know of takes the key's unaligned twin, so that is added too.
  void add(KernelConfig config);

  std::vector<KernelConfig> keys;

 private:
  const Target& target_;
};

/// Every kernel that a call of the problem can use on the target, whatever the number of compute
/// units and the buffers' byte offsets; for a shape with `any_extent`, at any size and offset too.
/// A few may never be chosen. Each is a source_key.
std::vector<KernelConfig> candidates(const Problem& problem, const Target& target);

struct Candidate {
  KernelConfig config;
  Target target;  ///< for which `generate` takes it
};

/// The same for the target and for each lesser device that it stands for: one that allows smaller
/// groups, or lacks f64.
std::vector<Candidate> candidates_with_fallbacks(const Problem& problem, const Target& target);

}  // namespace clfold
