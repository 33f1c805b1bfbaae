// A safetensors file has the length of a JSON header in 8 bytes, the header, and then the data.
#include <cstring>

#include "archives/archive.hpp"
#include "values.hpp"

namespace clfold::formats {
namespace {

std::optional<Type> type_of_dtype(const std::string& dtype) {
  static const std::map<std::string, Type> types{
      {"BOOL", Type::boolean},   {"U8", Type::u8},     {"I8", Type::s8},
      {"U16", Type::u16},        {"I16", Type::s16},   {"U32", Type::u32},
      {"I32", Type::s32},        {"U64", Type::u64},   {"I64", Type::s64},
      {"F16", Type::f16},        {"BF16", Type::bf16}, {"F32", Type::f32},
      {"F64", Type::f64},        {"C64", Type::c64},   {"F8_E4M3", Type::f8_e4m3},
      {"F8_E5M2", Type::f8_e5m2}};
  const auto found = types.find(dtype);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::int64_t> counts(const json& entry, const std::string& key) {
  const json list = entry.value(key, json());
  const auto is_count = [](const json& each) {
    return each.is_number_unsigned() && each.get<std::uint64_t>() <= INT64_MAX;
  };
  if (!list.is_array() || !std::ranges::all_of(list, is_count))
    refuse("its {} is {}, which is no list of counts", key, shown(list));
  return list;
}

/// `data` is where the file's data starts. It sets the `extent`.
StoredTensor read_entry(const MappedFile& file, std::size_t data, const json& entry,
                        std::optional<Type> as, Extent& extent) {
  if (!entry.is_object() || !entry.value("dtype", json()).is_string()) refuse("it has no dtype");
  const std::vector<std::int64_t> offsets = counts(entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1])
    refuse("its data_offsets {} are no start and end", offsets);
  extent.begin = data + static_cast<std::uint64_t>(offsets[0]);
  extent.end = data + static_cast<std::uint64_t>(offsets[1]);
  if (extent.end > file.bytes().size())
    refuse("it is cut short: it ends at byte {}, but the file has {}", extent.end,
           file.bytes().size());
  StoredTensor stored{.name = extent.name, .tensor = {.shape = counts(entry, "shape")}};
  const std::optional<Type> type = type_of_dtype(entry["dtype"]);
  if (!type) {
    stored.obstacle =
        fmt::format("its dtype is {}, which clfold lacks", shown_name(entry["dtype"]));
    return stored;
  }
  if (stored.tensor.shape.size() > max_rank) {
    stored.obstacle =
        fmt::format("it has rank {}; the limit is {}", stored.tensor.shape.size(), max_rank);
    return stored;
  }
  stored.tensor.type = *type;
  if (buffer_bytes(stored.tensor) != extent.end - extent.begin) {
    refuse("{} {} needs {} bytes, but it has {}", to_string(*type), stored.tensor.shape,
           buffer_bytes(stored.tensor), extent.end - extent.begin);
  }
  if (as.value_or(*type) != *type)
    stored.obstacle = fmt::format("it holds {}, not {}", to_string(*type), to_string(*as));
  stored.open = [file, at = extent.begin, header = NpyHeader{stored.tensor}] {
    return tensor_in(file, at, header);
  };
  return stored;
}

}  // namespace

std::vector<StoredTensor> read_safetensors(const MappedFile& file, std::optional<Type> as) {
  const std::string_view text = file.text();
  std::uint64_t length = 0;
  if (text.size() <= sizeof length) refuse("it is cut short, within its header");
  if (text[sizeof length] != '{')
    refuse("this is not a safetensors file: no JSON header starts at its ninth byte");
  std::memcpy(&length, text.data(), sizeof length);
  if (length > text.size() - sizeof length)
    refuse("it is cut short: its header has {} bytes, but the file has {}", length, text.size());
  const json header =
      within("its header", [&] { return parse_json(text.substr(sizeof length, length)); });
  std::vector<StoredTensor> tensors;
  std::vector<Extent> extents;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    tensors.push_back(within("tensor " + shown_name(item.key()), [&] {
      return read_entry(file, sizeof length + length, item.value(), as,
                        extents.emplace_back(Extent{.name = item.key()}));
    }));
  }
  check_disjoint(std::move(extents));
  return tensors;
}

}  // namespace clfold::formats
