#include "log.hpp"

#include <array>
#include <cstdio>

#include "environment.hpp"
#include "table.hpp"

namespace clfold {
namespace {

struct LevelRow {
  std::string_view name;
  std::array<std::string_view, 2> aliases;
};

// With the aliases, every name of a spdlog level is accepted.
constexpr std::array<LevelRow, 5> levels{{{"debug", {"trace"}},
                                          {"info", {}},
                                          {"warning", {"warn"}},
                                          {"error", {"err", "critical"}},
                                          {"off", {}}}};

LogLevel chosen_level(std::optional<LogLevel> level, bool has_sink) {
  if (level) return *level;
  const std::string name = environment("CLFOLD_LOG");
  if (!name.empty()) return parse_row<LogLevel>(levels, name, "CLFOLD_LOG");
  return has_sink ? LogLevel::warning : LogLevel::off;
}

}  // namespace

std::string_view to_string(LogLevel level) { return row_of(levels, level, "log level").name; }

void log_to_stderr(LogLevel level, std::string_view line) {
  std::fputs(fmt::format("clfold: {}: {}\n", to_string(level), line).c_str(), stderr);
}

Log::Log(std::optional<LogLevel> level, const LogSink& sink)
    : level_(chosen_level(level, sink != nullptr)), sink_(sink ? sink : log_to_stderr) {}

void Log::write(LogLevel level, std::string_view line) const {
  if (!shows(level)) return;
  try {
    sink_(level, line);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost line is no reason to fail a reduction
  }
}

}  // namespace clfold
