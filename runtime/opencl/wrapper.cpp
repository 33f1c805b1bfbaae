#include "opencl/wrapper.hpp"

#include <algorithm>

#include "refuse.hpp"

namespace clfold::runtime::opencl {
namespace {

struct StatusRow {
  cl_int status;
  ErrorCode code;
  std::string_view meaning;
};

constexpr std::array<StatusRow, 12> statuses{{
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, ErrorCode::out_of_memory, "the device is out of memory"},
    {CL_OUT_OF_HOST_MEMORY, ErrorCode::out_of_memory, "the host is out of memory"},
    {CL_OUT_OF_RESOURCES, ErrorCode::out_of_memory, "the device is out of resources"},
    {CL_INVALID_BUFFER_SIZE, ErrorCode::out_of_memory, "the device allows no buffer that large"},
    {CL_INVALID_MEM_OBJECT, ErrorCode::invalid_argument, "that is not a buffer"},
    {CL_INVALID_COMMAND_QUEUE, ErrorCode::invalid_argument, "that is not a command queue"},
    {CL_INVALID_DEVICE, ErrorCode::invalid_argument, "that is not a device of the context"},
    {CL_INVALID_CONTEXT, ErrorCode::invalid_argument, "an object is not of the engine's context"},
    {CL_INVALID_EVENT_WAIT_LIST, ErrorCode::invalid_argument, "an event to wait for is invalid"},
    {CL_INVALID_PROGRAM_EXECUTABLE, ErrorCode::invalid_argument, "the queue is another device's"},
    {CL_DEVICE_NOT_AVAILABLE, ErrorCode::no_device, "the device is not available"},
    {CL_COMPILER_NOT_AVAILABLE, ErrorCode::build_failed, "the driver has no compiler"},
}};

}  // namespace

void check(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  const auto* found = std::ranges::find(statuses, status, &StatusRow::status);
  const StatusRow row =
      found != statuses.end() ? *found : StatusRow{status, ErrorCode::driver, "driver error"};
  fail(row.code, "OpenCL failed while {}: {} (status {})", doing, row.meaning, status);
}

std::string build_options(const DeviceFacts& facts) {
  // Without -w, some drivers print a count of warnings on standard error.
  std::string options = "-cl-std=" + facts.language + " -w";
  if (facts.exact_divide) options += " -cl-fp32-correctly-rounded-divide-sqrt";
  return options;
}

}  // namespace clfold::runtime::opencl
