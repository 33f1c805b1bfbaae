#include "notice.hpp"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace clfold::python {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Compilations of one thread with no pause between them, such as those of one call.
struct Spell {
  Clock::time_point start{};
  Clock::time_point end{};
  bool announced = false;
};

class Notice {
 public:
  explicit Notice(Spell& spell)
      : spell_(spell), timer_([this](const std::stop_token& stop) { wait_and_say(stop); }) {}
  Notice(const Notice&) = delete;
  Notice& operator=(const Notice&) = delete;
  ~Notice() { spell_.end = Clock::now(); }

 private:
  void wait_and_say(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, spell_.start + 2s, [] { return false; });
    if (stop.stop_requested() || std::exchange(spell_.announced, true)) return;
    std::fputs("clfold: compiling kernels; later calls will reuse them\n", stderr);
  }

  Spell& spell_;
  std::jthread timer_;
};

}  // namespace

std::shared_ptr<void> notice_of_slow_compiling() {
  if (isatty(STDERR_FILENO) == 0) return nullptr;
  thread_local Spell spell;
  if (Clock::now() - spell.end > 500ms) spell = {.start = Clock::now()};
  return std::make_shared<Notice>(spell);
}

}  // namespace clfold::python
