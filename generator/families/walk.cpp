#include "families/walk.hpp"

#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "operators/states.hpp"
#include "plan/nest.hpp"

namespace clfold {

bool has_aligned_runs(const Nest& nest, int vect_size) {
  return nest.src_offset() % vect_size == 0 && keep_aligned(nest.kept, 0, vect_size) &&
         keep_aligned(nest.reduced, 1, vect_size);
}

Walk walk_vectors(const Phase& phase) {
  const Nest& nest = phase.nest;
  const int vect_size = phase.config.vect_size;
  const std::int64_t extent = nest.reduced.front().extent;
  if (extent == 0) return {};
  const bool headless = phase.config.load == Load::unaligned || has_aligned_runs(nest, vect_size);
  // Every run has the same body: as many vectors as fit after the longest possible head.
  const std::int64_t body = (headless ? extent : extent - (vect_size - 1)) / vect_size;
  return {.stride = vect_size,
          .run_positions = body,
          .runs = volume(nest.reduced) / extent,
          .edge = extent - body * vect_size};
}

Walk walk_stacks(const Phase& phase) {
  const std::int64_t extent = phase.nest.reduced.front().extent;
  if (extent == 0) return {};
  return {.stride = phase.stacked_rows,
          .run_positions = extent / phase.stacked_rows,
          .runs = volume(phase.nest.reduced) / extent,
          .edge = extent % phase.stacked_rows * phase.nest.kept.front().extent};
}

std::vector<NestAxis> position_axes(const Phase& phase, const Walk& walk) {
  std::vector<NestAxis> axes = phase.nest.reduced;
  axes.front().extent = std::max<std::int64_t>(walk.run_positions, 1);
  axes.front().index_stride *= walk.stride;
  axes.front().dst_strides[0] *= walk.stride;
  for (std::size_t i = 0; i < most_inputs; ++i) input_stride(axes.front(), i) *= walk.stride;
  return axes;
}

void size_for_axes(KernelConfig& config, const Nest& nest, const Request& request) {
  config.index_bits = choose_index_bits(nest, request.pins, volume(nest.reduced));
  config.padding_bits = nest.padding_bits;
  // A kernel of reduced rank 1 takes the index to rise by ones.
  const NestAxis& run = nest.reduced.front();
  const bool uneven = (run.index_stride < 0 || run.index_stride > 1) && run.extent > 1;
  choose_ranks(config, nest.kept.size(), std::max<std::size_t>(nest.reduced.size(), uneven ? 2 : 1),
               request);
}

std::vector<KernelConfig> keys_sized_for_axes(KernelConfig what, const Bounds& bounds,
                                              const Request& request) {
  std::vector<KernelConfig> all;
  for (std::size_t kept = 1; kept <= bounds.kept_rank; ++kept) {
    for (std::size_t reduced = 1; reduced <= bounds.reduced_rank; ++reduced) {
      for (const int index_bits : {32, 64}) {
        what.index_bits = request.pins.index_bits.value_or(index_bits);
        choose_ranks(what, kept, reduced, request);
        if (std::ranges::count(all, what) == 0) all.push_back(what);
      }
    }
  }
  return all;
}

bool is_invariant(const KernelConfig& config, const Request& request) {
  return request.order == Order::batch_invariant && rounds(config);
}

void add_walk_fields(Struct& launch, const Phase& phase, const Walk& walk) {
  const Nest& nest = phase.nest;
  launch.longs({{"count", nest.count}}, "the elements that each output folds");
  launch.indices({{"outputs", volume(nest.kept)},
                  {"block_outputs", phase.block_outputs},
                  {"blocks", blocks_of(phase)}},
                 "a group takes one block of outputs at a time");
  launch.indices({{"positions", walk.positions()}},
                 "the steps through the reduced axes: elements, vectors or rows");
  add_step_fields(launch, phase);
  launch.indices(
      {{"index_step", nest.reduced.front().index_stride}, {"index_origin", nest.index_offset}});
  launch.indices({{"runs", walk.runs}, {"edge", walk.edge}},
                 "passes along reduced[0], and each one's elements in no position");
}

void add_head_field(Struct& launch, const Phase& phase) {
  launch.indices(
      {{"longest_head", phase.config.load == Load::unaligned ? 0 : phase.config.vect_size - 1}},
      "0 if a run's vectors start where it does");
}

}  // namespace clfold
