// The OpenCL C++ wrapper, and its status codes as clfold errors.
#pragma once

#include <CL/opencl.hpp>
#include <string_view>

namespace clfold {

/// Throws an Error unless `status` is CL_SUCCESS. `doing` completes "OpenCL failed while ...".
void check(cl_int status, std::string_view doing);

template <cl_uint Name, class Object>
auto query(const Object& object, std::string_view doing) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  check(status, doing);
  return value;
}

}  // namespace clfold
