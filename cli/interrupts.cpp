#include "interrupts.hpp"

#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

#include "leftovers.hpp"

namespace clfold::cli {
namespace {

std::atomic<bool> postponing = false;
std::atomic<int> postponed_signal = 0;
std::stop_source stop_requests;

/// Ends by the signal itself, which tells a shell to stop its script too.
[[noreturn]] void clean_up_and_end(int number) {
  leftovers().mutex.lock();  // for good, so that no other thread makes anything more
  for (const pid_t child : leftovers().children) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  std::error_code ignored;
  for (const std::filesystem::path& path : leftovers().paths) remove_all(path, ignored);
  sigset_t only{};
  sigaddset(&only, number);
  std::signal(number, SIG_DFL);  // a driver's compiler may have set a handler
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  std::_Exit(128 + number);  // the first process of a container survives the signal
}

}  // namespace

void clean_up_on_interrupt() {
  sigset_t signals{};
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, number);  // as it is under nohup
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int number = 0;
    while (sigwait(&signals, &number) == 0 && postponing.exchange(false)) {
      postponed_signal = number;
      stop_requests.request_stop();
      std::cerr << "\nclfold: finishing and saving; interrupt again to give up\n";
    }
    clean_up_and_end(number);
  }).detach();
}

std::stop_token postpone_interrupt() {
  postponing = true;
  return stop_requests.get_token();
}

void end_if_interrupted() {
  if (postponed_signal != 0) clean_up_and_end(postponed_signal);
}

}  // namespace clfold::cli
