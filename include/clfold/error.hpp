#pragma once

#include <clfold/export.hpp>
#include <stdexcept>
#include <string>

namespace clfold {

enum class ErrorCode {
  invalid_argument,  ///< a descriptor, pin, buffer or name is wrong
  unsupported,       ///< the request is sound, but the device or target lacks a feature for it
  no_device,         ///< there is no device, or none that matches
  out_of_memory,     ///< an allocation failed, or is larger than the device allows
  build_failed,      ///< a kernel did not compile
  driver,            ///< any other failure of an OpenCL or CUDA call
  file_system,       ///< a file or folder could not be read or changed, or a program not run
  not_precompiled,   ///< compiling is turned off, and no bundle has the kernel
};

/// Every failure of the library. The message names the argument, its value and what is accepted.
class CLFOLD_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace clfold
