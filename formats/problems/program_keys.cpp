// The keys of a problem that is a user's program.
#include "files.hpp"
#include "problems/keys.hpp"

namespace clfold {
namespace {

ProgramDesc read_source(const json& value, const std::filesystem::path& folder) {
  if (value.is_string()) return ProgramDesc::from_file(folder / value.get<std::string>());
  if (!value.is_object() || value.size() != 2 || !value.value("source", json()).is_string() ||
      !value.value("name", json()).is_string()) {
    refuse(R"({} is neither a file's name nor an object with "name" and "source")", shown(value));
  }
  return {.source = value["source"], .file = value["name"]};
}

/// An object, or NAME=VALUE for each. A name alone is 1, as with a compiler's -D.
std::map<std::string, std::string> read_defines(const json& value) {
  std::map<std::string, std::string> defines;
  if (value.is_object()) {
    for (const auto& [name, text] : value.items()) {
      if (text.is_structured() || text.is_null())
        refuse("{} is neither text nor a number", shown(text));
      defines[name] = text.is_string() ? text.get<std::string>() : text.dump();
    }
    return defines;
  }
  for (const json& item : as_list(value)) {
    const std::string text = trimmed(item);
    const std::size_t equals = text.find('=');
    defines[trimmed(text.substr(0, equals))] =
        equals == std::string::npos ? "1" : text.substr(equals + 1);
  }
  return defines;
}

/// A lone operator with several types is taken once for each type.
std::vector<HeaderOperator> read_header_operators(const json& object,
                                                  const std::filesystem::path& folder) {
  const auto get = [&](const char* key) { return object.value(key, json()); };
  if (get("alg").is_null() && get("operator").is_null()) return {};
  const std::vector<Operator> algs = read_operators(object, folder);
  const json sources = within("src_type", [&] { return all_items(get("src_type")); });
  const json dsts = within("dst_type", [&] { return all_items(get("dst_type")); });
  std::vector<HeaderOperator> all(algs.size() == 1 ? std::max<std::size_t>(sources.size(), 1)
                                                   : algs.size());
  const auto type_at = [&](const char* key, const json& list,
                           std::size_t i) -> std::optional<Type> {
    if (list.size() > 1 && list.size() != all.size()) {
      refuse("{} has {} values for {} operators; give one for each, or one for all", key,
             list.size(), all.size());
    }
    if (list.empty() || list[i % list.size()].is_null()) return {};
    return within(key, [&] { return type_named(list[i % list.size()]); });
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {algs[i % algs.size()], type_at("src_type", sources, i).value_or(Type::f32),
              type_at("dst_type", dsts, i)};
  }
  return all;
}

}  // namespace

ProgramDesc ProgramDesc::from_file(const std::filesystem::path& path) {
  const MappedFile file = within(path.string(), [&] { return MappedFile(path); });
  return {.source = std::string(file.text()), .file = path.string()};
}

ProgramDesc read_program(const json& object, const std::filesystem::path& folder,
                         const std::filesystem::path& operators_folder) {
  constexpr std::array<std::string_view, 6> shared_keys{"version",  "name",     "alg",
                                                        "operator", "src_type", "dst_type"};
  for (const auto& [key, value] : object.items()) {
    if (value.is_null() ||
        std::ranges::count(shared_keys, key) + std::ranges::count(own_program_keys, key) > 0)
      continue;
    refuse("{} does not apply to a program", key);
  }
  ProgramDesc desc = within("program", [&] { return read_source(object["program"], folder); });
  desc.header.operators = read_header_operators(object, operators_folder);
  desc.header.divergent = read_key(object, "divergent", boolean).value_or(false);
  desc.defines = read_key(object, "defines", read_defines).value_or(desc.defines);
  return desc;
}

}  // namespace clfold
