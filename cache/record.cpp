#include "record.hpp"

#include <fmt/format.h>

#include <charconv>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clfold {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string pack_record(std::string_view magic, const std::vector<std::string_view>& parts) {
  std::string bytes(magic);
  for (const std::string_view part : parts) bytes += fmt::format("{}\n{}\n", part.size(), part);
  return bytes + digest(bytes);
}

std::optional<std::vector<std::string_view>> unpack_record(std::string_view magic,
                                                           std::string_view bytes) {
  if (bytes.size() < magic.size() + digest_length || !bytes.starts_with(magic)) return {};
  std::string_view rest = bytes.substr(0, bytes.size() - digest_length);
  if (!bytes.ends_with(digest(rest))) return {};
  rest.remove_prefix(magic.size());
  std::vector<std::string_view> parts;
  while (!rest.empty()) {
    std::size_t size = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), size);
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    if (error != std::errc() || rest.size() < 2 || size > rest.size() - 2) return {};
    parts.push_back(rest.substr(1, size));
    rest.remove_prefix(size + 2);
  }
  return parts;
}

}  // namespace clfold
