// Files that hold tensors: .npy with one, and safetensors and .npz with any number.
#pragma once

#include "npy.hpp"

namespace clfold::formats {

/// A tensor of a file, whose data has not been touched.
struct StoredTensor {
  std::string name{};  ///< empty in a .npy file
  TensorDesc tensor{};
  std::string obstacle{};  ///< why clfold cannot read it; empty if it can
  std::function<NpyFile()> open{};
};

struct Archive {
  bool has_names = true;
  std::vector<StoredTensor> tensors{};
};

/// Tells the format by the first bytes, and checks all headers and the places of all tensors. `as`
/// is as for parse_npy_header.
Archive read_archive(const std::filesystem::path& path, std::optional<Type> as = {});

/// A name for messages and lists. It is quoted as in JSON unless it is one plain word.
std::string shown_name(const std::string& name);

// For the readers of the formats.

std::vector<StoredTensor> read_safetensors(const MappedFile& file, std::optional<Type> as);
std::vector<StoredTensor> read_npz(const std::filesystem::path& path, const MappedFile& file,
                                   std::optional<Type> as);

/// The bytes of a file that belong to a tensor.
struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string name{};
};

/// Refuses extents that overlap.
void check_disjoint(std::vector<Extent> extents);

}  // namespace clfold::formats
