// The rows of the table of schedules for ragged data. Each lay_out returns the most splits that are
// worth having.
#pragma once

#include "schedules.hpp"

namespace clfold {

/// The results of one segment or bin.
std::int64_t width_of(const Nest& nest);
/// The steps of the path in ragged/path.cl, or the rows that have keys.
std::int64_t steps_of(const Phase& phase);

/// Whether the schedule can read this nest by vectors of the key's size.
bool suits_ragged_vectors(const Phase& phase);

/// Whether a bin has two cells for each field, as in cells/two_a_field.cl.
bool has_two_cells(const KernelConfig& config);
/// In one bin.
std::int64_t bin_cells(const KernelConfig& config);
/// That a group has in local memory.
std::int64_t private_cells(const KernelConfig& config);
/// How many times the bins of a block fit among those: a power of two, or 0.
std::int64_t private_copies(const Phase& phase);

/// Of the sort: the bits that a pass sorts by, and the keys that a work-item takes at a time.
int digit_bits(const KernelConfig& config);
int item_keys(const KernelConfig& config);

int no_vector(const KernelConfig& config, const Target& target);
int widest_segment_row_vector(const KernelConfig& config, const Target& target);
int widest_segment_column_vector(const KernelConfig& config, const Target& target);
Unroll unroll_segment_rows(const KernelConfig& config, const Target& target);
Unroll unroll_ragged(const KernelConfig& config, const Target& target);
std::int64_t lay_out_segment_rows(Phase& phase, const Request& request);
std::int64_t lay_out_segment_columns(Phase& phase, const Request& request);
std::int64_t lay_out_segments_cpu(Phase& phase, const Request& request);
std::int64_t lay_out_bins(Phase& phase, const Request& request);
std::int64_t lay_out_segment_ends(Phase& phase, const Request& request);
std::int64_t lay_out_bin_results(Phase& phase, const Request& request);
std::int64_t lay_out_sort(Phase& phase, const Request& request);
std::int64_t segment_rows_bytes(const KernelConfig& config);
std::int64_t segment_columns_bytes(const KernelConfig& config);
std::int64_t bins_bytes(const KernelConfig& config);
std::int64_t sort_bytes(const KernelConfig& config);

}  // namespace clfold
