// How a kernel walks whole axes, for the families that do so by layers/nest.cl and layers/runs.cl.
#pragma once

#include "families/family.hpp"
#include "text/structs.hpp"

namespace clfold {

/// A run is one pass along the fastest of the reduced axes. A position is one step in a run, and
/// covers `stride` elements. Each run has `edge` elements in no position.
struct Walk {
  std::int64_t stride = 1;
  std::int64_t run_positions = 0;
  std::int64_t runs = 1;
  std::int64_t edge = 0;

  [[nodiscard]] std::int64_t positions() const { return run_positions * runs; }
};

/// Whether every run starts at an aligned vector.
bool has_aligned_runs(const Nest& nest, int vect_size);

/// A position is a vector. It is an aligned one, unless the plan's own key reads unaligned vectors,
/// which then start where their run does.
Walk walk_vectors(const Phase& phase);
Walk walk_stacks(const Phase& phase);  ///< a position is stacked_rows elements

/// The reduced axes, with the fastest counted in positions.
std::vector<NestAxis> position_axes(const Phase& phase, const Walk& walk);

/// Gives a key the index width and the ranks for a nest.
void size_for_axes(KernelConfig& config, const Nest& nest, const Request& request);
/// The same for each index width and pair of ranks within the bounds.
std::vector<KernelConfig> keys_sized_for_axes(KernelConfig what, const Bounds& bounds,
                                              const Request& request);

/// Whether the order of folding must not depend on the kept extents, or on alignment.
bool is_invariant(const KernelConfig& config, const Request& request);

/// The fields of launch_t that start every such kernel's.
void add_walk_fields(Struct& launch, const Phase& phase, const Walk& walk);
/// The field that layers/runs.cl needs besides.
void add_head_field(Struct& launch, const Phase& phase);

}  // namespace clfold
