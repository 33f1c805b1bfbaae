// Compilers for OpenCL have been seen to give wrong results in silence. So a driver that clfold has
// not been tested on must give a few known answers before it is trusted.
#pragma once

#include <mutex>

#include "kernels/binary_store.hpp"

namespace clfold {

class DriverCheck {
 public:
  DriverCheck(BinaryStore& binaries, Log& log, const EngineOptions& options);

  /// Refuses a driver that fails. Only the first call does any work, and threads may call at once.
  void require();

 private:
  BinaryStore& binaries_;
  Log& log_;
  std::mutex mutex_;
  std::optional<std::string> fault_;  ///< empty for a good driver, and unset until that is known
};

}  // namespace clfold
