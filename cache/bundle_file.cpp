#include "bundle_file.hpp"

#include <charconv>

#include "record.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

using Parts = std::vector<std::string_view>;

constexpr std::string_view format_name = "clfold bundle ";
constexpr std::string_view bundle_magic = "clfold bundle 1\n";

void require(bool intact) {
  if (!intact) refuse("the bundle is damaged: it was cut short or altered; precompile it again");
}

Parts intact_parts(std::string_view bytes, std::string_view first_line = "") {
  std::optional<Parts> parts = unpack_record(first_line, bytes);
  require(parts.has_value());
  return std::move(*parts);
}

/// These names become file names when a bundle is extracted.
bool is_plain(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of(
             "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-:") ==
             std::string_view::npos;
}

BundleKernel unpack_kernel(std::string_view bytes) {
  const Parts parts = intact_parts(bytes);
  require(parts.size() >= 4 && parts.size() % 3 == 1 && is_plain(parts[0]) && is_plain(parts[1]));
  BundleKernel kernel{parts[0], parts[1], parts[2], parts[3]};
  for (std::size_t at = 4; at < parts.size(); at += 3) {
    require(is_plain(parts[at]));
    kernel.binaries.push_back({parts[at], parts[at + 1], parts[at + 2]});
  }
  return kernel;
}

}  // namespace

std::string pack_bundle(const BundleContents& contents) {
  std::vector<std::string> all{std::string(contents.release), std::string(contents.problems),
                               std::string(contents.tuning), pack_record("", contents.targets)};
  for (const BundleKernel& kernel : contents.kernels) {
    Parts parts{kernel.target, kernel.name, kernel.key, kernel.source};
    for (const BundleBinary& binary : kernel.binaries) {
      parts.insert(parts.end(), {binary.format, binary.built_for, binary.bytes});
    }
    all.push_back(pack_record("", parts));
  }
  return pack_record(bundle_magic, {all.begin(), all.end()});
}

BundleContents unpack_bundle(std::string_view bytes) {
  if (!bytes.starts_with(format_name))
    refuse("this is not a bundle; `clfold precompile` makes one");
  int version = 0;
  std::from_chars(bytes.data() + format_name.size(), bytes.data() + bytes.size(), version);
  if (version > 1) {
    unsupported("the bundle has format version {}, and this clfold reads 1; use a later release",
                version);
  }
  const Parts parts = intact_parts(bytes, bundle_magic);
  require(parts.size() >= 4);
  BundleContents contents{parts[0], parts[1], parts[2], intact_parts(parts[3]), {}};
  for (const std::string_view part : std::span(parts).subspan(4)) {
    contents.kernels.push_back(unpack_kernel(part));
  }
  return contents;
}

}  // namespace clfold
