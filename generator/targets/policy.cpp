// Percentages are of the ceiling, the speed of a plain read of the same bytes.
#include "targets/policy.hpp"

#include <fmt/format.h>

#include <array>

namespace clfold {
namespace {

constexpr Policy cpu{.threads_per_eu = 16, .least_steps_a_split = 256};

constexpr Policy nvidia_sm_70{
    // On an H200, the variance of u8 rows of 24 runs at 91% with 128 work-items and 8 loads, and at
    // 79% with 256 and 4.
    .short_rows_group_size = 128,
    .short_rows_loads = 8,
    // On an H100, the variance of 4097 u8 columns runs at 86% with 128 bytes, and at 49% with 64.
    .column_bytes_in_flight = 128,
    // On an H200, the logsumexp of 384 f16 rows runs at 69% with 144 bytes, and at 45% with 288.
    .column_state_bytes = 192,
    // On an H100, the variance of 1,048,577 bf16 columns runs at 84% with 12, and at 68% with 16.
    .unaligned_column_loads = 12,
    // On an H200, an f32 vector times a matrix takes 78 us with 2, and 129 us with 4.
    .several_inputs_tail_loads = 2,
    // On an H200, a bf16 dot takes 68 us with 2 vectors of each input in flight, and 73 with 4.
    .narrow_inputs_at_full_unroll = 1,
    // On an H100, the argmax of odd u8 columns runs at 83.4% with 8 bytes, and at 81.8% with 16.
    .narrow_position_vector_bytes = 8,
    // Columns need up to 128 registers, which leaves room for 16 sub-groups.
    .column_threads_per_eu = 16,
    // Rows of several inputs into a large state need as many registers. On an H200, a correlation
    // takes 72 us with 16, and 88 us with 32.
    .costly_inputs_threads_per_eu = 16,
    // Registers leave room for 24 sub-groups. On an H100, bags of 64 f32 take 107 us with 24, and
    // 121 us with 32.
    .segment_column_threads_per_eu = 24,
    // On an H100, the argmax of u8 rows of 513 runs at 88% with 4 lanes, and at 34% with 32.
    .narrow_row_lanes = 4,
    // On an H100, the mean over the 64 channels of an f16 nChw16c tensor takes 116 us with 8
    // vectors a lane, and 133 us with 4.
    .mapped_row_vectors_a_lane = 8,
    // On an H100, the variance of batches of 200 by 59 u8 runs at 24% by stacked rows, and at 75%
    // by unaligned vectors.
    .least_stacked_loads = 32,
    // On an H200, the variance of 48 f32 rows runs at 93% by one work-item and at 82% by the
    // columns schedule, and that of 86 rows at 83% and 91%.
    .most_rows_for_one_item = 64,
    // On an H100, over 200 rows of 24 f32, the variance runs at 82% with 4 tiles and at 59% with 1.
    // The sum, whose fold is cheap, runs at 82% and 93%.
    .tiles_a_costly_fold = 4,
    // On an H100, the argmax of 193 f32 columns runs at 86% with a second launch, and 63% without.
    .most_ordered_states = 4608,
    // On an H100, the variance of bf16 planes of 49 runs at 81%, 57% and 22% as columns with 64, 16
    // and 6 planes; as rows it runs at 42%, 53% and 66%.
    .most_plane_to_batch_ratio = 4,
    // On an H200, the variance of f16 planes of 59 runs at 15% with 6 for each line, and at 45% as
    // rows. The mean of bf16 planes of 5 runs at 53% with 14, and at 40% as rows.
    .least_planes_a_line = 8,
    .aligned_plane_bytes = 128,
    .least_aligned_planes = 1024,
    // On an H100, planes of 361 bf16 run at 68% as columns, and at 78% as rows.
    .short_plane_bytes = 512,
    // On an H200, sums of rows of 64 f32 take 68 us with 1024, and 74 us with none. The min of long
    // rows takes 64 us with 1536, and 67 us with 1024.
    .resident_items = 1024,
    .light_resident_items = 1536};

constexpr Policy nvidia_sm_90 = [] {
  Policy policy = nvidia_sm_70;
  // On an H100, the argmax of u8 rows of 1025 runs at 92% with 8, and at 87% with 4.
  policy.row_vectors_a_lane = 8;
  // On an H200, the argmax of bf16 rows of 9,216 runs at 94% with 32, and at 86% with 8.
  policy.costly_row_vectors_a_lane = 32;
  return policy;
}();

struct PolicyRow {
  BackEnd back_end;
  int architecture;  ///< the first that it is for
  const Policy* policy;
};

/// Each back end's rows rise by architecture.
constexpr auto policies = std::to_array<PolicyRow>({
    {BackEnd::nvidia, 70, &nvidia_sm_70},
    {BackEnd::nvidia, 90, &nvidia_sm_90},
});

constexpr auto policy_fields = std::to_array<std::pair<std::string_view, int Policy::*>>({
    {"group_size", &Policy::group_size},
    {"short_rows_group_size", &Policy::short_rows_group_size},
    {"segment_rows_group_size", &Policy::segment_rows_group_size},
    {"short_rows_loads", &Policy::short_rows_loads},
    {"column_bytes_in_flight", &Policy::column_bytes_in_flight},
    {"column_state_bytes", &Policy::column_state_bytes},
    {"unaligned_column_loads", &Policy::unaligned_column_loads},
    {"several_inputs_tail_loads", &Policy::several_inputs_tail_loads},
    {"narrow_inputs_at_full_unroll", &Policy::narrow_inputs_at_full_unroll},
    {"narrow_position_vector_bytes", &Policy::narrow_position_vector_bytes},
    {"even_ranks", &Policy::even_ranks},
    {"threads_per_eu", &Policy::threads_per_eu},
    {"column_threads_per_eu", &Policy::column_threads_per_eu},
    {"costly_inputs_threads_per_eu", &Policy::costly_inputs_threads_per_eu},
    {"segment_column_threads_per_eu", &Policy::segment_column_threads_per_eu},
    {"least_steps_a_split", &Policy::least_steps_a_split},
    {"row_vectors_a_lane", &Policy::row_vectors_a_lane},
    {"costly_row_vectors_a_lane", &Policy::costly_row_vectors_a_lane},
    {"narrow_row_lanes", &Policy::narrow_row_lanes},
    {"mapped_row_vectors_a_lane", &Policy::mapped_row_vectors_a_lane},
    {"least_stacked_loads", &Policy::least_stacked_loads},
    {"most_rows_for_one_item", &Policy::most_rows_for_one_item},
    {"tiles_a_costly_fold", &Policy::tiles_a_costly_fold},
    {"most_ordered_states", &Policy::most_ordered_states},
    {"most_plane_to_batch_ratio", &Policy::most_plane_to_batch_ratio},
    {"least_planes_a_line", &Policy::least_planes_a_line},
    {"aligned_plane_bytes", &Policy::aligned_plane_bytes},
    {"least_aligned_planes", &Policy::least_aligned_planes},
    {"short_plane_bytes", &Policy::short_plane_bytes},
    {"resident_items", &Policy::resident_items},
    {"light_resident_items", &Policy::light_resident_items},
    {"narrow_row_resident_items", &Policy::narrow_row_resident_items},
});
static_assert(policy_fields.size() * sizeof(int) == sizeof(Policy));

}  // namespace

Policy policy_for(const Target& target) {
  Policy found = target.cpu ? cpu : Policy();
  for (const PolicyRow& row : policies) {
    if (row.back_end == target.back_end && row.architecture <= target.architecture)
      found = *row.policy;
  }
  if (target.dialect == Dialect::cuda && target.back_end == BackEnd::nvidia) {
    // NVRTC's kernels need no such help, but for one kind. On an H200, the variance of bf16 rows of
    // 16,384 takes 68 us with 1280, and 72 us with none.
    found.resident_items = found.light_resident_items = 0;
    found.narrow_row_resident_items = 1280;
  }
  // llvmpipe compiles a kernel of rank 12 for over a quarter of an hour, and one of rank 2 in
  // seconds.
  if (target.loop_limit > 0) found.even_ranks = 1;
  return found;
}

std::string to_string(const Policy& policy) {
  std::string text;
  for (const auto& [name, field] : policy_fields)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, policy.*field);
  return text;
}

}  // namespace clfold
