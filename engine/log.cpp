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
  std::string_view aliases;  ///< with these, the name of every spdlog level is accepted
  spdlog::level::level_enum level;
};

constexpr std::array<LevelRow, 5> levels{{{"debug", "trace", spdlog::level::debug},
                                          {"info", "", spdlog::level::info},
                                          {"warning", "warn", spdlog::level::warn},
                                          {"error", "err critical", spdlog::level::err},
                                          {"off", "", spdlog::level::off}}};

/// It takes no lock, since a LogSink may be called by several threads at once.
class CallersSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit CallersSink(LogSink callers) : sink_(std::move(callers)) {}

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const auto row = std::ranges::find(levels, message.level, &LevelRow::level) - levels.begin();
    try {
      sink_(static_cast<LogLevel>(row), {message.payload.data(), message.payload.size()});
    } catch (...) {  // NOLINT(bugprone-empty-catch): a lost line is no reason to fail a reduction
    }
  }
  void flush_() override {}

 private:
  LogSink sink_;
};

}  // namespace

std::string_view to_string(LogLevel level) { return row_of(levels, level, "log level").name; }

void log_to_stderr(LogLevel level, std::string_view line) {
  std::fputs(fmt::format("clfold: {}: {}\n", to_string(level), line).c_str(), stderr);
}

Log make_log(std::optional<LogLevel> level, const LogSink& sink) {
  const std::string name = environment("CLFOLD_LOG", sink ? "warning" : "off");
  if (!level) level = parse_row<LogLevel>(levels, name, "CLFOLD_LOG");
  Log log("clfold", std::make_shared<CallersSink>(sink ? sink : log_to_stderr));
  log.set_level(row_of(levels, *level, "log level").level);
  return log;
}

}  // namespace clfold
