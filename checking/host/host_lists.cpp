#include "host/host_lists.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <random>

#include "host/scalar.hpp"
#include "host/view.hpp"
#include "refuse.hpp"

namespace clfold::checking {
namespace {

Integers decode_list(std::span<const std::byte> bytes, Type type, std::int64_t count) {
  const std::size_t size = size_of(type);
  Integers values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<std::int64_t>(load(type, &bytes[i * size]));
  return values;
}

}  // namespace

std::vector<std::string_view> list_names(const ReductionDesc& desc) {
  std::vector<std::string_view> names;
  if (desc.segments) names.emplace_back("segments");
  if (desc.indices) names.emplace_back("indices");
  if (desc.keys) names.emplace_back("keys");
  return names;
}

Bytes encode_list(const Integers& values, Type type) {
  static_assert(std::endian::native == std::endian::little);
  const std::size_t size = size_of(type);
  Bytes bytes(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&bytes[i * size], &values[i], size);
  return bytes;
}

Bytes random_list(const ReductionDesc& desc, std::string_view name, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto draw = [&](std::int64_t count, std::int64_t limit, Type type) {
    const int digits = std::min(scalar_type(type).digits, 62);
    const auto bound = static_cast<std::uint64_t>(std::min(limit, std::int64_t{1} << digits));
    Integers values(static_cast<std::size_t>(count));
    for (std::int64_t& value : values) value = static_cast<std::int64_t>(random() % bound);
    return values;
  };
  const std::int64_t rows = split_axes(desc).second.count();
  if (name == "keys") {
    Integers keys = draw(rows, desc.keys->bins, desc.keys->type);
    for (std::int64_t& key : keys)
      key = desc.keys->missing && random() % 4 == 0 ? *desc.keys->missing : key;
    return encode_list(keys, desc.keys->type);
  }
  const Type type = name == "indices" ? desc.indices->type : desc.segments->type;
  if (name == "indices") return encode_list(draw(desc.indices->count, rows, type), type);
  const std::int64_t last = desc.indices ? desc.indices->count : rows;
  Integers offsets = draw(desc.segments->count + 1, last + 1, type);
  std::ranges::sort(offsets);
  if (last < std::int64_t{1} << 31 || size_of(type) == 8) offsets.back() = last;
  offsets.front() = 0;
  return encode_list(offsets, type);
}

void check_lists(const ReductionDesc& desc, const Buffers& inputs) {
  if (list_names(desc).empty()) return;
  const std::vector<TensorDesc> tensors = call_inputs(desc);
  const std::int64_t rows = split_axes(desc).second.count();
  std::size_t input = desc.input_count();
  const auto check = [&](std::string_view name, std::int64_t most, const std::string& why) {
    const TensorDesc& list = tensors[input];
    const std::byte* values = inputs[input++].data();
    const auto size = static_cast<std::int64_t>(size_of(list.type));
    const auto load_value = scalar_type(list.type).load;
    const bool rising = name == "segments";
    Real least = 0;
    for (std::int64_t at = 0; at < list.shape[0]; ++at) {
      const Real value = load_value(values + at * size);

      if (value < least || value > static_cast<Real>(most)) {
        refuse("{}[{}] is {}; use {} to {}{}", name, at, to_text(value, list.type),
               to_text(least, list.type), most, why);
      }
      if (rising) least = value;
    }
  };
  const std::string order = ": offsets may not fall, nor pass the number of ";
  if (desc.segments && !desc.indices) check("segments", rows, order + "rows");
  if (desc.indices) {
    check("segments", desc.indices->count, order + "indices");
    check("indices", rows - 1, ", one for each row of the source");
  }
  if (desc.keys) check_keys(*desc.keys, inputs[input].first(buffer_bytes(tensors[input])), 0);
}

void check_keys(const KeysDesc& desc, std::span<const std::byte> keys, std::int64_t first) {
  const std::size_t size = size_of(desc.type);
  const auto load_value = scalar_type(desc.type == Type::boolean ? Type::u8 : desc.type).load;
  for (std::size_t at = 0; at < keys.size(); at += size, ++first) {
    const Real key = load_value(&keys[at]);
    if ((key >= 0 && key < static_cast<Real>(desc.bins)) ||
        (desc.missing && key == static_cast<Real>(*desc.missing)))
      continue;
    refuse("keys[{}] is {}; use 0 to {}, one for each bin{}", first,
           to_text(key, desc.type == Type::boolean ? Type::u8 : desc.type), desc.bins - 1,
           desc.missing || key >= 0 ? "" : ", or name it as the missing key");
  }
}

RowGroups::RowGroups(const ReductionDesc& desc, const Buffers& inputs) {
  const std::size_t first = desc.input_count();
  if (desc.segments)
    offsets_ = decode_list(inputs[first], desc.segments->type, desc.segments->count + 1);
  if (desc.indices)
    indices_ = decode_list(inputs[first + 1], desc.indices->type, desc.indices->count);
  if (!desc.keys) return;
  const Integers keys =
      decode_list(inputs[first], desc.keys->type, split_axes(desc).second.count());
  offsets_.resize(static_cast<std::size_t>(desc.keys->bins) + 2);
  for (const std::int64_t key : keys) {
    if (key != desc.keys->missing) ++offsets_.at(static_cast<std::size_t>(key) + 2);
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  indices_.emplace(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (keys[row] == desc.keys->missing) continue;
    const std::int64_t place = offsets_[static_cast<std::size_t>(keys[row]) + 1]++;
    (*indices_)[static_cast<std::size_t>(place)] = static_cast<std::int64_t>(row);
  }
}

Integers RowGroups::rows(std::int64_t group) const {
  const std::int64_t begin = offsets_[static_cast<std::size_t>(group)];
  const std::int64_t end = offsets_[static_cast<std::size_t>(group) + 1];
  if (indices_) return {indices_->begin() + begin, indices_->begin() + end};
  Integers all(static_cast<std::size_t>(end - begin));
  std::iota(all.begin(), all.end(), begin);
  return all;
}

}  // namespace clfold::checking
