#include "boundary.hpp"

#include <algorithm>
#include <sstream>

#include "caught.hpp"

namespace clfold::c {
namespace {

// A field that a later release adds must not land in padding, which callers leave unset.
static_assert(std::has_unique_object_representations_v<clfold_desc_options> &&
              std::has_unique_object_representations_v<clfold_tensor> &&
              std::has_unique_object_representations_v<clfold_engine_options> &&
              std::has_unique_object_representations_v<clfold_call> &&
              std::has_unique_object_representations_v<clfold_piece>);

thread_local std::string latest_message;

}  // namespace

clfold_status status_of_exception() noexcept {
  const auto [code, message] = caught();
  try {
    latest_message = message;
  } catch (const std::bad_alloc&) {
    latest_message.clear();
  }
  static_assert(static_cast<int>(ErrorCode::not_precompiled) + 1 == CLFOLD_ERROR_NOT_PRECOMPILED);
  return static_cast<clfold_status>(static_cast<int>(code) + 1);
}

void check_size(const void* given, std::size_t its_bytes, std::size_t known_bytes,
                std::string_view name) {
  constexpr std::size_t most_bytes = 4096;
  if (its_bytes <= sizeof(std::size_t) || its_bytes % sizeof(std::size_t) != 0 ||
      its_bytes > most_bytes)
    refuse("a {0} has a struct_size of {1}; set it to sizeof({0})", name, its_bytes);
  const std::span all(static_cast<const char*>(given), its_bytes);
  if (std::ranges::any_of(all.subspan(std::min(known_bytes, its_bytes)), std::identity()))
    unsupported("a {} sets a field that this clfold, {}, does not have", name, version());
}

char* for_caller(std::string_view bytes) {
  char* copy = new char[bytes.size() + 1]();
  std::ranges::copy(bytes, copy);
  return copy;
}

std::string text_of(const Plan& plan) {
  std::ostringstream text;
  text << plan;
  return text.str();
}

}  // namespace clfold::c

const char* clfold_error_message() { return clfold::c::latest_message.c_str(); }
const char* clfold_version() { return CLFOLD_VERSION; }
void clfold_free(void* given) { delete[] static_cast<char*>(given); }
