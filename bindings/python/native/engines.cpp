#include "engines.hpp"

#include <pthread.h>

#include <atomic>
#include <mutex>

#include "notice.hpp"
#include "refuse.hpp"

namespace clfold::python {
namespace {

std::atomic<bool> entered = false;
std::atomic<bool> forked = false;
[[maybe_unused]] const int watching_forks =
    pthread_atfork(nullptr, nullptr, [] { forked = entered.load(); });

struct Engines {
  std::mutex mutex;
  EngineOptions options{.while_compiling = notice_of_slow_compiling};
  std::map<std::string, Engine> by_device;
};

Engines& engines() {
  static auto& all = *new Engines();  // threads may reduce while the interpreter exits
  return all;
}

}  // namespace

bool is_forked() { return forked; }

void enter_driver() {
  if (forked) {
    unsupported(
        "this process was forked after clfold had opened a device, and drivers do not survive a "
        "fork; start workers with multiprocessing.get_context('spawn'), or fork before the first "
        "call");
  }
  if (!entered) entered = true;
}

Engine engine_for(const std::string& device) {
  enter_driver();
  Engines& all = engines();
  const std::scoped_lock lock(all.mutex);
  all.options.device = device;
  return all.by_device.try_emplace(device, all.options).first->second;
}

void use_bundles(const std::vector<std::filesystem::path>& paths, std::optional<bool> jit) {
  if (forked) enter_driver();
  std::vector<Bundle> bundles(paths.begin(), paths.end());
  Engines& all = engines();
  const std::scoped_lock lock(all.mutex);
  all.options.bundles = std::move(bundles);
  all.options.jit = jit;
  all.by_device.clear();
}

}  // namespace clfold::python
