// What an exception means to a caller who gets codes in place of exceptions.
#pragma once

#include <clfold/error.hpp>
#include <new>

namespace clfold {

struct Caught {
  ErrorCode code;
  const char* message;  ///< lasts until the catch block ends
};

/// Call it only within a catch block. It allocates nothing.
inline Caught caught() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    return {ErrorCode::out_of_memory, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {ErrorCode::invalid_argument, error.what()};
  } catch (...) {
    return {ErrorCode::invalid_argument, "something was thrown"};
  }
}

}  // namespace clfold
