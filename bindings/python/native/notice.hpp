#pragma once

#include <memory>

namespace clfold::python {

/// For EngineOptions::while_compiling. If standard error is a terminal, it says there when a thread
/// has been compiling one kernel after another for two seconds.
std::shared_ptr<void> notice_of_slow_compiling();

}  // namespace clfold::python
