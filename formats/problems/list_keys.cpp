// The keys of a problem for ragged data.
#include "npy.hpp"
#include "problems/keys.hpp"
#include "tensors/descriptor.hpp"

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

void read_keys(Problem& problem, const ListValue& keys, const json& bins) {
  if (bins.is_null() && keys.count) refuse("keys need bins, the number of results");
  if (bins.is_null()) return;
  problem.desc.keys = {within("bins", [&] { return read_count(bins); }), keys.type};
  const std::vector<std::int64_t> shape = broadcast_shape(problem.desc);
  if (!keys.count || shape.empty() || shape[0] == any_extent || shape[0] == *keys.count) return;
  refuse("there are {} keys, but the source has {} rows; give one for each", *keys.count, shape[0]);
}

}  // namespace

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
    problem.desc.indices = {*indices.count, indices.type};
  read_keys(problem, read("keys", "bins"), object.value("bins", json()));
}

}  // namespace clfold
