// clfold-worker does one job for worker_calls.cpp, and is no command for people:
//   check SOURCE TRIPLE LANGUAGE
//   build SOURCE BUILDER LANGUAGE OUTPUT KERNEL GROUP_SIZE ARGUMENT_SIZE...
#include <iostream>

#include "files.hpp"
#include "kernel.hpp"
#include "libclang.hpp"
#include "program.hpp"
#include "refuse.hpp"
#include "subprocess.hpp"
#include "worker_calls.hpp"

namespace clfold {
namespace {

WorkerStatus build(const Words& words) {
  std::vector<std::size_t> sizes;
  for (std::size_t i = 8; i < words.size(); ++i) sizes.push_back(std::stoul(words[i]));
  for (DeviceFacts& device : find_devices()) {
    device.language = words.at(4);
    if (builder_of(device) != words.at(3)) continue;
    cl_int status = CL_SUCCESS;
    const cl::Context context(device.device, nullptr, nullptr, nullptr, &status);
    check(status, "creating a context");
    const cl::Program program = program_from_source(context, device, read_text(words.at(2)));
    if (!words.at(6).empty())
      Kernel(program, device, words.at(6).c_str())
          .finish_compiling(device, std::stoi(words.at(7)), sizes);
    const std::string binary = binary_of(program, device);
    write_whole(words.at(5), {std::as_bytes(std::span(binary))});
    return worker_done;
  }
  fail(ErrorCode::no_device, "a new process does not find this device:\n{}", words.at(3));
}

WorkerStatus work(const Words& words) {
  try {
    if (words.at(1) == "build") return build(words);
    const std::optional<std::string> errors =
        diagnose(read_text(words.at(2)), words.at(3), words.at(4));
    std::cout << errors.value_or("") << std::flush;
    return errors ? worker_done : worker_lacks_libclang;
  } catch (const std::exception& error) {
    std::cerr << error.what();
    return worker_failed;
  }
}

}  // namespace
}  // namespace clfold

// Drivers and LLVM are slow to shut down, and there is nothing to save.
int main(int argc, char** argv) { std::_Exit(clfold::work({argv, argv + argc})); }
