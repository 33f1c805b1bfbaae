#include "ragged_cases.hpp"

#include <algorithm>
#include <cmath>

namespace clfold::test {

std::vector<Bytes> RaggedCase::inputs(std::vector<Bytes> sources) const {
  if (sources.empty()) sources = checking::random_inputs(desc, 3);
  sources.resize(desc.input_count());
  const std::vector<TensorDesc> tensors = call_inputs(desc);
  for (const Integers& list : lists)
    sources.push_back(checking::encode_list(list, tensors.at(sources.size()).type));
  return sources;
}

std::vector<Integers> offset_patterns(std::int64_t rows) {
  std::mt19937 random(5);
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random()) % limit;
  };
  const auto cut = [&](std::int64_t first, std::int64_t last, const auto& next_length) {
    Integers offsets{first};
    while (offsets.back() < last) offsets.push_back(std::min(offsets.back() + next_length(), last));
    return offsets;
  };
  const auto power_law = [&] {
    return std::llround(std::pow(std::uniform_real_distribution(1e-4, 1.0)(random), -1.2)) - 1;
  };
  Integers mostly_empty(static_cast<std::size_t>(rows), rows / 3);
  mostly_empty.front() = 0;
  mostly_empty.back() = rows;
  return {cut(0, rows, [&] { return 1 + below(10); }),
          cut(0, rows, [&] { return below(3); }),
          cut(0, rows, [&]() -> std::int64_t { return power_law(); }),
          cut(0, rows, [&] { return std::int64_t{16} << below(9); }),  // on the tiles' borders
          cut(rows / 7, rows - rows / 5, [&] { return 900 + below(200); }),
          {0, rows},
          {0, 1, rows / 2, rows / 2, rows - 1, rows},
          mostly_empty,
          {rows, rows, rows}};
}

std::vector<Integers> key_patterns(std::int64_t rows, std::int64_t bins) {
  std::mt19937 random(6);
  const auto draw = [&](unsigned percent_equal) {
    Integers keys(static_cast<std::size_t>(rows));
    for (std::int64_t& key : keys)
      key = random() % 100 < percent_equal ? bins - 1 : static_cast<std::int64_t>(random()) % bins;
    return keys;
  };
  Integers sorted = draw(0);
  std::ranges::sort(sorted);
  return {draw(0), draw(50), draw(98), draw(100), sorted};
}

RaggedCase with_segments(ReductionDesc desc, Integers offsets) {
  desc.segments = {std::ssize(offsets) - 1, desc.segments.value_or(SegmentsDesc()).type};
  return {std::move(desc), {std::move(offsets)}};
}

RaggedCase with_indices(ReductionDesc desc, Integers offsets, Integers indices) {
  desc.indices = {std::ssize(indices), desc.indices.value_or(IndicesDesc()).type};
  RaggedCase ragged = with_segments(std::move(desc), std::move(offsets));
  ragged.lists.push_back(std::move(indices));
  return ragged;
}

RaggedCase with_keys(ReductionDesc desc, Integers keys, std::int64_t bins) {
  desc.keys = {bins, desc.keys.value_or(KeysDesc()).type};
  return {std::move(desc), {std::move(keys)}};
}

void check_case(const Way& way, const RaggedCase& ragged, std::vector<Bytes> sources) {
  if (skipped(way, ragged.desc)) return;
  const Reduction reduction = way.engine.create(ragged.desc, way.pins);
  INFO(way.engine.target().name, ": ", context(reduction));
  CHECK(checking::verify(way.engine, reduction, ragged.inputs(std::move(sources))) == "");
}

}  // namespace clfold::test
