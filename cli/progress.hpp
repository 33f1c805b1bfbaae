#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <utility>

namespace clfold::cli {

/// A bar on standard error, if that is a terminal. It is wiped when the work ends, or fails.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view unit) : unit_(unit) {}
  ~ProgressBar() { wipe(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void operator()(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 40;
    if (done == total) return wipe();
    shown_ = isatty(STDERR_FILENO) != 0;
    if (!shown_) return;
    std::cerr << fmt::format("\r[{:{}}] {}/{} {}", std::string(width * done / total, '#'), width,
                             done, total, unit_);
  }

  void wipe() {
    if (std::exchange(shown_, false)) std::cerr << "\r\x1b[K";
  }

 private:
  std::string_view unit_;
  bool shown_ = false;
};

}  // namespace clfold::cli
