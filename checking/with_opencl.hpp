// Only for the tests and benchmarks that call OpenCL's C++ wrapper themselves.
#pragma once

#include <CL/opencl.hpp>

#include "refuse.hpp"
#include "trial.hpp"

namespace clfold::checking {

inline void require(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS)
    fail(ErrorCode::driver, "OpenCL failed while {} (status {})", doing, status);
}

inline cl::Buffer cl_upload(const Engine& engine, std::span<const std::byte> bytes) {
  return cl::Buffer(upload(engine, bytes).memory.buffer(), true);
}

}  // namespace clfold::checking
