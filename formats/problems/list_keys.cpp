// The keys of a problem for ragged data.
#include <cstring>

#include "npy.hpp"
#include "problems/keys.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

bool is_any(const json& value) {
  return value.is_string() && (word(value) == "any" || word(value) == "null");
}

std::int64_t read_count(const json& value) {
  return is_any(value) ? any_extent : number<std::int64_t>(value);
}

bool names_a_file(const json& value) {
  return value.is_string() && !is_any(value) &&
         trimmed(value).find_first_not_of("-0123456789") != std::string::npos;
}

struct ListValue {
  std::optional<std::int64_t> count{};  ///< as it was given, or the length of its file
  Type type = Type::s32;
  bool in_file = false;
};

ListValue read_list(Problem& problem, const json& object, const std::string& name,
                    const std::filesystem::path& folder) {
  const std::optional<Type> type = read_key(object, name + "_type", type_named);
  const auto read = [&](const json& value) {
    if (!names_a_file(value)) return ListValue{read_count(value), type.value_or(Type::s32)};
    if (trimmed(value).find_first_not_of("-0123456789,[] ") == std::string::npos)
      refuse("{} is a list; save it as a .npy file, and name that", shown(value));
    const bool second = name != "segments" && problem.desc.segments;
    const std::filesystem::path& path =
        problem.files[problem.desc.input_count() + (second ? 1 : 0)] = folder / trimmed(value);
    const TensorDesc tensor = formats::read_list(path).tensor;
    if (type && tensor.type != type) {
      refuse("{} holds {}, but {}_type is {}", path.string(), to_string(tensor.type), name,
             to_string(*type));
    }
    return ListValue{tensor.shape[0], tensor.type, true};
  };
  return read_key(object, name, read).value_or(ListValue{{}, type.value_or(Type::s32)});
}

/// One more than the largest key that is not missing.
std::int64_t bins_in(const std::filesystem::path& path, std::optional<std::int64_t> missing) {
  const formats::NpyFile file = formats::read_list(path);
  check_list_type("keys", file.tensor.type);
  const std::size_t size = size_of(file.tensor.type);
  const int unused_bits = 64 - 8 * static_cast<int>(size);
  const bool is_signed = info(file.tensor.type).kind == TypeRow::signed_integer;
  std::int64_t largest = -1;
  file.file.in_blocks(file.data, [&](std::span<const std::byte> block) {
    for (std::size_t at = 0; at < block.size(); at += size) {
      std::int64_t key = 0;
      std::memcpy(&key, &block[at], size);
      if (is_signed) key = key << unused_bits >> unused_bits;
      if (key != missing) largest = std::max(largest, key);
    }
  });
  return std::clamp<std::int64_t>(largest, file.data.empty() ? -1 : 0, INT64_MAX - 1) + 1;
}

void read_keys(Problem& problem, const ListValue& keys, const json& object) {
  const std::optional<std::int64_t> missing = read_key(object, "missing_key", number<std::int64_t>);
  std::optional<std::int64_t> bins = read_key(object, "bins", read_count);
  if (!bins && keys.in_file) bins = bins_in(problem.files.rbegin()->second, missing);
  if (!bins && keys.count)
    refuse("keys need bins, the number of results, unless they are in a file");
  if (!bins && missing) refuse("missing_key applies only with keys");
  if (!bins) return;
  problem.desc.keys = {*bins, keys.type, missing};
  const std::vector<std::int64_t> shape = broadcast_shape(problem.desc);
  if (!keys.count || shape.empty()) return;
  const std::int64_t rows = shape[ragged_axis(problem.desc, shape.size())];
  if (rows != any_extent && rows != *keys.count)
    refuse("there are {} keys, but the source has {} rows; give one for each", *keys.count, rows);
}

}  // namespace

void read_weighted(Problem& problem, const json& object) {
  if (!read_key(object, "weighted", boolean).value_or(false)) return;
  if (object.value("indices", json()).is_null()) refuse("weighted applies only with indices");
  problem.desc.indices = IndicesDesc{.weighted = true};
}

void read_lists(Problem& problem, const json& object, const ProblemKeys& overrides,
                const std::filesystem::path& folder) {
  const auto read = [&](const std::string& name, const std::string& needed) {
    if (object.value(needed, json()).is_null() && !object.value(name + "_type", json()).is_null())
      refuse("{}_type applies only with {}", name, needed);
    return read_list(problem, object, name, overrides.contains(name) ? "" : folder);
  };
  if (const ListValue segments = read("segments", "segments"); segments.count) {
    if (segments.in_file && segments.count == 0)
      refuse("segments: the file is empty, but n segments take n + 1 offsets");
    problem.desc.segments = {*segments.count - (segments.in_file ? 1 : 0), segments.type};
  }
  if (const ListValue indices = read("indices", "indices"); indices.count)
    problem.desc.indices = {*indices.count, indices.type, problem.desc.indices.has_value()};
  read_keys(problem, read("keys", "bins"), object);
}

}  // namespace clfold
