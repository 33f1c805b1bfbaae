#pragma once

#include <clfold/engine.hpp>

namespace clfold {

class Log {
 public:
  explicit Log(const EngineOptions& options);

  [[nodiscard]] bool shows(LogLevel level) const { return level >= level_; }
  void write(LogLevel level, std::string_view line) const;

 private:
  LogLevel level_;
  LogSink sink_;
};

}  // namespace clfold
