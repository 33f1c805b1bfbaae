#pragma once

#include <spdlog/logger.h>

#include <clfold/log.hpp>
#include <optional>

namespace clfold {

using Log = spdlog::logger;

/// The arguments are as in EngineOptions.
Log make_log(std::optional<LogLevel> level, const LogSink& sink);

}  // namespace clfold
