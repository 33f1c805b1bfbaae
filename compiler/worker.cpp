// clfold-worker builds one source by a device's driver. Only worker_calls.cpp runs it, as in:
//   clfold-worker SOURCE BUILDER LANGUAGE OUTPUT KERNEL GROUP_SIZE ARGUMENT_SIZE...
#include <iostream>

#include "device.hpp"
#include "files.hpp"
#include "refuse.hpp"
#include "subprocess.hpp"

namespace clfold {
namespace {

void build(const Words& words) {
  std::vector<std::size_t> sizes;
  for (std::size_t i = 7; i < words.size(); ++i) sizes.push_back(std::stoul(words[i]));
  for (runtime::DeviceFacts& facts : runtime::list_devices()) {
    facts.language = words.at(3);
    if (builder_of(facts) != words.at(2)) continue;
    const std::unique_ptr<runtime::Device> device = open_device(facts);
    const runtime::Shared<runtime::Module> module = device->compile(read_text(words.at(1)));
    if (!words.at(5).empty())
      device->kernel(module, words.at(5).c_str())->finish_compiling(std::stoi(words.at(6)), sizes);
    return write_whole(words.at(4), device->binary_of(module));
  }
  fail(ErrorCode::no_device, "a new process does not find this device:\n{}", words.at(2));
}

}  // namespace
}  // namespace clfold

// Drivers are slow to shut down, and there is nothing to save.
int main(int argc, char** argv) {
  try {
    clfold::build({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what();
    std::_Exit(1);
  }
  std::_Exit(0);
}
