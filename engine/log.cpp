#include "log.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include <cstdio>

#include "environment.hpp"
#include "table.hpp"

namespace clfold {
namespace {

struct LevelRow {
  std::string_view name;
  spdlog::level::level_enum level;
};

constexpr std::array<LevelRow, 5> levels{{{"debug", spdlog::level::debug},
                                          {"info", spdlog::level::info},
                                          {"warning", spdlog::level::warn},
                                          {"error", spdlog::level::err},
                                          {"off", spdlog::level::off}}};

/// It takes no lock, since a LogSink may be called by several threads at once.
class CallersSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit CallersSink(LogSink callers) : sink_(std::move(callers)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const auto row = std::ranges::find(levels, message.level, &LevelRow::level) - levels.begin();
    try {
      sink_(static_cast<LogLevel>(row), {message.payload.data(), message.payload.size()});
    } catch (...) {  // NOLINT(bugprone-empty-catch): a lost line is no reason to fail a reduction
    }
  }
  void flush_() override {}

  LogSink sink_;
};

spdlog::level::level_enum chosen_level(std::optional<LogLevel> level, bool has_sink) {
  if (level) return row_of(levels, *level, "log level").level;
  const std::string name = environment("CLFOLD_LOG");
  if (name.empty()) return has_sink ? spdlog::level::warn : spdlog::level::off;
  const spdlog::level::level_enum named = spdlog::level::from_str(lower_case(name));
  // spdlog takes an unknown name for off. The table refuses it.
  return named != spdlog::level::off
             ? named
             : levels.at(parse_row<std::size_t>(levels, name, "CLFOLD_LOG")).level;
}

}  // namespace

std::string_view to_string(LogLevel level) { return row_of(levels, level, "log level").name; }

void log_to_stderr(LogLevel level, std::string_view line) {
  std::fputs(fmt::format("clfold: {}: {}\n", to_string(level), line).c_str(), stderr);
}

Log make_log(std::optional<LogLevel> level, const LogSink& sink) {
  Log log("clfold", std::make_shared<CallersSink>(sink ? sink : log_to_stderr));
  log.set_level(chosen_level(level, sink != nullptr));
  return log;
}

}  // namespace clfold
