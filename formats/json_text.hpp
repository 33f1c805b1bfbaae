#pragma once

#include <nlohmann/json.hpp>

namespace clfold {

/// Reads UTF-8 JSON, which may have comments. Refuses a repeated key, and text over 16 MiB or
/// 32 levels.
nlohmann::json parse_json(std::string_view text);

}  // namespace clfold
