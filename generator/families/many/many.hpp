// The many family folds a list of tensors in one launch. Each tensor has its own launch_t in a
// table on the device, and is cut into chunks of equal length, of which a group takes one.
#pragma once

#include <clfold/many.hpp>

#include "families/family.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

class PartialProblem;

/// One input of one tensor.
struct ManyInput {
  CallTensor tensor;
  std::int64_t origin = 0;  ///< the element at which the kernel's walk starts
};

struct ManyPlan {
  /// With `into`, the results are added to the one record of that partial result.
  ManyPlan(const ReductionDesc& desc, const std::vector<ManyTensor>& tensors, ManyResults results,
           const Target& target, const PartialProblem* into = nullptr);

  /// A problem that has the call's destinations, and a stand-in of one element for each tensor.
  CheckedDesc whole;
  Plan plan;  ///< of one phase, whose nest places the results
  std::vector<ManyInput> inputs;
  std::vector<std::byte> table;
  std::vector<std::array<std::uint32_t, 2>> chunks;  ///< each a chunk_t
  std::vector<std::size_t> first_chunks;             ///< of each tensor, and then their end

  [[nodiscard]] const KernelConfig& key() const { return plan.phases.front().config; }

 private:
  // `walks` are the tensors' loops, and `total` counts all their elements.
  void cut_chunks(const std::vector<Nest>& walks, std::int64_t total);
  void fill_table(const ReductionDesc& desc, const std::vector<ManyTensor>& tensors,
                  const std::vector<Nest>& walks, bool each, std::int64_t total);
};

namespace many {

/// The descriptor with stand-ins for its sources. Refuses what cannot take many tensors.
ReductionDesc stand_in(ReductionDesc desc, std::int64_t tensors, ManyResults results);

/// The key for a computation that has its index width and ranks.
KernelConfig key_for(KernelConfig sized, const Target& target);

std::int64_t chunk_positions(const KernelConfig& config);

/// How many buffers one launch takes; 0 if the table holds the tensors' addresses.
std::size_t buffers_a_launch(const KernelConfig& config, const Target& target);

/// What a tensor's launch_t says of its output.
struct Slots {
  std::int64_t output = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
};

void list_fields(const Plan& plan, const Phase& phase, const Parameters* parameters, Slots slots,
                 Struct& launch);

}  // namespace many
}  // namespace clfold
