#pragma once

#include <clfold/export.hpp>
#include <functional>
#include <string_view>

namespace clfold {

enum class LogLevel { debug, info, warning, error, off };
CLFOLD_API std::string_view to_string(LogLevel level);

/// Takes one line of the log. Several threads may call it at once. It must not call the engine, and
/// what it throws is ignored.
using LogSink = std::function<void(LogLevel, std::string_view)>;
CLFOLD_API void log_to_stderr(LogLevel level, std::string_view line);

}  // namespace clfold
