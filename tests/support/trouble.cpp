// Preloaded into the tool, to cause the trouble that CLFOLD_TEST_TROUBLE names:
// - "full" fails each write of a cache entry, and "killed" ends the process half-way through one.
// - "upgraded" changes the driver's version, and "wrong" also has that driver skip every launch.
// - "broken" gives the compiler a source with a mistake.
// - "interrupted COMMAND" is a Ctrl-C in the middle of that command's work.
// - "terminal" makes standard output seem a terminal.
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <clfold/opencl.hpp>
#include <csignal>
#include <filesystem>
#include <utility>

namespace {

bool trouble(std::string_view kind) {
  const char* named = std::getenv("CLFOLD_TEST_TROUBLE");
  return named != nullptr && named == kind;
}

bool is_entry(int file) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), ignored)
             .extension() == ".clfold-partial";
}

/// Signals a process, and waits for the signal to be acted on.
void interrupt(pid_t process, unsigned seconds) {
  kill(process, SIGINT);
  sleep(seconds);
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

// How a file stream writes more than its buffer holds.
ssize_t writev(int file, const iovec* parts, int count) {
  if (trouble("full") && is_entry(file)) {
    errno = ENOSPC;
    return -1;
  }
  if (trouble("killed") && is_entry(file) &&
      write(file, parts[count - 1].iov_base, parts[count - 1].iov_len / 2) > 0) {
    raise(SIGKILL);
  }
  return real(writev, "writev")(file, parts, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  const cl_int status = real(clGetDeviceInfo, "clGetDeviceInfo")(device, name, room, value, size);
  if ((trouble("upgraded") || trouble("wrong")) && name == CL_DRIVER_VERSION && value != nullptr)
    ++*static_cast<char*>(value);
  return status;
}

// How a replaced file gets its mode, once the temporary file exists.
int fchmodat(int folder, const char* path, mode_t mode, int flags) noexcept {
  if (trouble("interrupted run")) interrupt(getpid(), 60);
  return real(fchmodat, "fchmodat")(folder, path, mode, flags);
}

int isatty(int file) noexcept {
  return trouble("terminal") ? static_cast<int>(file == STDOUT_FILENO)
                             : real(isatty, "isatty")(file);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint events, const cl_event* wait_for, cl_event* done) {
  if (trouble("wrong")) return clEnqueueMarkerWithWaitList(queue, events, wait_for, done);
  if (static bool first = true; trouble("interrupted tune") && std::exchange(first, false))
    interrupt(getpid(), 1);
  return real(clEnqueueNDRangeKernel, __func__)(queue, kernel, dimensions, offset, global, local,
                                                events, wait_for, done);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* sizes, cl_int* status) {
  if (trouble("interrupted precompile")) interrupt(getppid(), 60);  // this is a worker
  const char* broken = "kernel void k(void) { no_such_name = 1; }";
  const auto create = real(clCreateProgramWithSource, "clCreateProgramWithSource");
  return trouble("broken") ? create(context, 1, &broken, nullptr, status)
                           : create(context, count, texts, sizes, status);
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
