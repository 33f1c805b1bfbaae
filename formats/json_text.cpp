#include "json_text.hpp"

#include <set>

#include "refuse.hpp"

namespace clfold {

nlohmann::json parse_json(std::string_view text) {
  using nlohmann::json;
  constexpr std::size_t most_bytes = 16 << 20;
  constexpr int most_levels = 32;
  if (text.size() > most_bytes) refuse("it has {} bytes; the limit is 16 MiB", text.size());

  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, json::parse_event_t event, json& parsed) {
    using Event = json::parse_event_t;
    if ((event == Event::object_start || event == Event::array_start) && depth >= most_levels) {
      refuse("it nests deeper than the limit of {} levels", most_levels);
    }
    if (event == Event::object_start) open_objects.emplace_back();
    if (event == Event::object_end) open_objects.pop_back();
    if (event == Event::key && !open_objects.back().insert(parsed.get<std::string>()).second) {
      refuse("the key {} appears twice in one object", parsed.dump());
    }
    return true;
  };
  try {
    return json::parse(text, watch, true, true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    refuse("this is not JSON: {} (the text must be UTF-8)",
           message.substr(message.find(' ') + 1, 300));
  }
}

}  // namespace clfold
