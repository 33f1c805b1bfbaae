// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <clfold/descriptor.hpp>

#include "files.hpp"

namespace clfold::formats {

struct NpyFile {
  MappedFile file;
  TensorDesc tensor;                ///< with strides, for Fortran order
  std::span<const std::byte> data;  ///< in the host's byte order; points into `file`
  bool swapped = false;             ///< whether bytes were swapped in the mapping
};

/// `as` must be the file's own type, or bf16 for a file of two-byte elements.
CLFOLD_API NpyFile read_npy(const std::filesystem::path& path, std::optional<Type> as = {});

/// For offsets, indices or keys. Refuses a file that is not of one axis.
CLFOLD_API NpyFile read_list(const std::filesystem::path& path);

/// What comes before dense C-order data in its file. bf16, which NumPy lacks, becomes two-byte
/// voids.
CLFOLD_API std::string npy_header(Type type, const std::vector<std::int64_t>& shape);

inline void write_npy(const std::filesystem::path& path, Type type,
                      const std::vector<std::int64_t>& shape, std::span<const std::byte> data) {
  const std::string header = npy_header(type, shape);
  write_whole(path, {std::as_bytes(std::span(header)), data});
}

}  // namespace clfold::formats
