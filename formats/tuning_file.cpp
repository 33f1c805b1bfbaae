// A Tuning from and to JSON.
#include <algorithm>
#include <clfold/tuning.hpp>

#include "files.hpp"
#include "transformed.hpp"
#include "values.hpp"

namespace clfold {
namespace {

constexpr int tuning_version = 1;

void check_keys(const json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) refuse("{} is not an object", shown(object));
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) == 0)
      refuse("the key {} is unknown; use {}", shown(key), fmt::join(known, ", "));
  }
}

auto read_field(const json& object, const char* key, auto read, const json& by_default = {}) {
  const json value = object.value(key, by_default);
  if (value.is_null()) refuse("{} is missing", key);
  return within(key, [&] { return read(value); });
}

Problem read_tuned_problem(const json& value) {
  if (!value.is_object()) refuse("{} is not an object", shown(value));
  Problem problem = parse_problems(value.dump()).front();
  if (problem.program) refuse("a program cannot be tuned");
  destination(problem.desc);  // refuses an extent of any size
  return problem;
}

TuningEntry read_entry(const json& object) {
  check_keys(object, {"device", "target", "problem", "microseconds", "untuned_microseconds",
                      "candidates", "rejected"});
  return {.device = read_field(object, "device", trimmed),
          .target = read_field(object, "target",
                               [](const json& name) { return parse_target(word(name)).name; }),
          .problem = read_field(object, "problem", read_tuned_problem),
          .microseconds = read_field(object, "microseconds", number<double>, 0),
          .untuned_microseconds = read_field(object, "untuned_microseconds", number<double>, 0),
          .candidates = read_field(object, "candidates", number<int>, 0),
          .rejected = read_field(object, "rejected", number<int>, 0)};
}

}  // namespace

Tuning Tuning::from_json(std::string_view text) {
  const json file = parse_json(text);
  if (!file.is_object() || !file.contains("version"))
    refuse("this is not a tuning file; `clfold tune` makes one");
  const int version = read_field(file, "version", number<int>);
  if (version != tuning_version) {
    fail(version > tuning_version ? ErrorCode::unsupported : ErrorCode::invalid_argument,
         "the tuning file has format version {}, and this clfold reads {}", version,
         tuning_version);
  }
  check_keys(file, {"version", "entries"});
  if (!file.value("entries", json()).is_array()) refuse("entries must be a list");
  Tuning tuning;
  for (const json& entry : file["entries"]) {
    tuning.entries.push_back(within(fmt::format("entry {}", tuning.entries.size() + 1),
                                    [&] { return read_entry(entry); }));
  }
  return tuning;
}

Tuning Tuning::from_file(const std::filesystem::path& path) {
  return within(path.string(), [&] { return from_json(MappedFile(path).text()); });
}

std::string Tuning::to_json() const {
  const auto line = [](const TuningEntry& entry) {
    return fmt::format(
        "\n  {{\"device\": {}, \"target\": {}, \"microseconds\": {:.2f}, \"untuned_microseconds\": "
        "{:.2f}, \"candidates\": {}, \"rejected\": {},\n   \"problem\": {}}}",
        dumped(json(entry.device)), dumped(json(entry.target)), entry.microseconds,
        entry.untuned_microseconds, entry.candidates, entry.rejected,
        clfold::to_json(entry.problem));
  };
  return fmt::format("{{\"version\": {}, \"entries\": [{}\n]}}\n", tuning_version,
                     fmt::join(transformed(entries, line), ","));
}

void Tuning::save(const std::filesystem::path& path) const { write_whole(path, to_json()); }

}  // namespace clfold
