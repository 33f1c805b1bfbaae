// A list of byte strings under a checksum. docs/cache.md gives the layout.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// `magic` names the format and its version.
std::string pack_record(std::string_view magic, const std::vector<std::string_view>& parts);

/// Views into `bytes`; nothing if they are of another format, cut short or altered.
std::optional<std::vector<std::string_view>> unpack_record(std::string_view magic,
                                                           std::string_view bytes);

inline constexpr std::size_t digest_length = 32;

/// A 128-bit hash, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace clfold
