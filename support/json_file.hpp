#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

namespace clfold::support {

/// Reads UTF-8 JSON, which may have comments. Refuses a repeated key, and a file over 16 MiB or
/// 32 levels.
nlohmann::json read_json(const std::filesystem::path& path);

}  // namespace clfold::support
