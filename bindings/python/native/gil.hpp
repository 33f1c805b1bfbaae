// Working without Python's global lock.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>
#include <utility>

namespace clfold::python {

class WithoutGil {
 public:
  WithoutGil() { let_go(); }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take(); }

  /// Throws what Python's signal handlers raise, such as KeyboardInterrupt. Only a thread that has
  /// a WithoutGil checks; Python would not run a handler in any other.
  static void check_signals() {
    if (saved == nullptr) return;
    take();
    std::exception_ptr raised;
    if (PyErr_CheckSignals() != 0) raised = std::make_exception_ptr(nanobind::python_error());
    let_go();
    if (raised) std::rethrow_exception(raised);
  }

 private:
  static inline thread_local PyThreadState* saved = nullptr;

  static void let_go() { saved = PyEval_SaveThread(); }

  /// Python ends a thread that wants the lock while the interpreter exits. Unwinding it through a
  /// destructor would abort the process, so the thread sleeps instead.
  static void take() {
    try {
      PyEval_RestoreThread(std::exchange(saved, nullptr));
    } catch (const abi::__forced_unwind&) {
      while (true) pause();
    }
  }
};

}  // namespace clfold::python
