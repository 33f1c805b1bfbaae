// Ragged problems together with their lists.
#pragma once

#include "fixture.hpp"

namespace clfold::test {

using checking::Integers;

struct RaggedCase {
  ReductionDesc desc;
  std::vector<Integers> lists;  ///< in a call's order

  /// The `sources`, or else random ones, and then the lists.
  [[nodiscard]] std::vector<Bytes> inputs(std::vector<Bytes> sources = {}) const;
};

/// Offsets that cut up to `rows` rows in each of the ways that tell on a schedule.
std::vector<Integers> offset_patterns(std::int64_t rows);
/// The same for the keys of that many rows.
std::vector<Integers> key_patterns(std::int64_t rows, std::int64_t bins);

/// These keep the lists' types, if `desc` has them.
RaggedCase with_segments(ReductionDesc desc, Integers offsets);
RaggedCase with_indices(ReductionDesc desc, Integers offsets, Integers indices);
RaggedCase with_keys(ReductionDesc desc, Integers keys, std::int64_t bins);

/// Checks against the host reference, on random sources unless there are `sources`.
void check_case(const Way& way, const RaggedCase& ragged, std::vector<Bytes> sources = {});

}  // namespace clfold::test
