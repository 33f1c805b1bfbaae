// What a process would leave behind if it ended now. The tool clears these when it is interrupted.
#pragma once

#include <sys/types.h>

#include <clfold/export.hpp>
#include <filesystem>
#include <mutex>
#include <set>

namespace clfold {

/// Hold the mutex from before making or removing a thing until its set says so.
struct Leftovers {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;  ///< of temporary files and folders
  std::set<pid_t> children;
};

/// It is exported so that the library and the tool share one.
CLFOLD_API inline Leftovers& leftovers() {
  static Leftovers& all = *new Leftovers();  // objects that are destroyed at exit still use it
  return all;
}

}  // namespace clfold
