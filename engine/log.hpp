#pragma once

#include <clfold/log.hpp>
#include <optional>

namespace clfold {

class Log {
 public:
  /// The arguments are as in EngineOptions.
  Log(std::optional<LogLevel> level, const LogSink& sink);

  [[nodiscard]] bool shows(LogLevel level) const { return level >= level_; }
  void write(LogLevel level, std::string_view line) const;

 private:
  LogLevel level_;
  LogSink sink_;
};

}  // namespace clfold
