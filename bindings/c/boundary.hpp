// What every function of the C API does at the boundary: check pointers, and turn errors into
// statuses.
#pragma once

#include <clfold/c_api.h>

#include <clfold/clfold.hpp>
#include <cstring>

#include "refuse.hpp"

struct clfold_desc {
  /// Refuses a descriptor that lacks an input or an output, or whose results have other shapes than
  /// the caller gave.
  [[nodiscard]] const clfold::Problem& complete() const;

  clfold::Problem problem;
  bool has_input = false;
  bool has_output = false;
  std::map<std::size_t, std::vector<std::int64_t>> promised_shapes{};  ///< by output
  clfold::TensorDesc lent{};  ///< whose arrays clfold_desc_destination gave out
};

namespace clfold::c {

/// Keeps the message of the exception in flight for this thread, and returns its status.
clfold_status status_of_exception() noexcept;

clfold_status guarded(const auto& action) noexcept {
  try {
    action();
    return CLFOLD_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) refuse("{} is NULL", name);
  return pointer;
}

template <class T>
std::span<T> array_of(T* first, std::size_t count, std::string_view name) {
  constexpr std::size_t most = 1 << 16;
  if (count > most) refuse("{} has {} entries; the limit is {}", name, count, most);
  return {count > 0 ? required(first, name) : first, count};
}

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Refuses a `struct_size` that is too small to be one, or that covers fields of a later release
/// which are not zero.
void check_size(const void* given, std::size_t its_bytes, std::size_t known_bytes,
                std::string_view name);

/// A caller's struct, with zeros in the fields that the caller's release lacks. Null is all zeros.
template <class Struct>
Struct copy_of(const Struct* given, std::string_view name) {
  Struct copy{};
  if (given == nullptr) return copy;
  check_size(given, given->struct_size, sizeof copy, name);
  std::memcpy(&copy, given, std::min(given->struct_size, sizeof copy));
  return copy;
}

/// Stores a new handle, or null if `make` fails.
template <class Handle>
clfold_status created(Handle** place, const auto& make) {
  return guarded([&] {
    *required(place, "the place for the result") = nullptr;
    *place = new Handle(make());
  });
}

/// A copy for clfold_free, with a zero byte after it.
char* for_caller(std::string_view bytes);

clfold_status give_text(char** place, const auto& make) noexcept {
  return guarded([&] {
    *required(place, "text") = nullptr;
    *place = for_caller(make());
  });
}

std::string text_of(const Plan& plan);
TensorDesc source_of(const clfold_tensor* given);

}  // namespace clfold::c
