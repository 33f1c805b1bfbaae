// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <clfold/descriptor.hpp>

#include "files.hpp"

namespace clfold::support {

struct NpyFile {
  MappedFile file;
  TensorDesc tensor;                ///< with strides, for Fortran order
  std::span<const std::byte> data;  ///< in the host's byte order; points into `file`
  bool swapped = false;             ///< whether that took writes to it
};

/// `as` must be the file's own type, or bf16 for a file of two-byte elements.
NpyFile read_npy(const std::filesystem::path& path, std::optional<Type> as = {});

/// Writes dense C-order data. bf16, which NumPy lacks, is written as two-byte voids.
void write_npy(const std::filesystem::path& path, Type type, const std::vector<std::int64_t>& shape,
               std::span<const std::byte> data);

}  // namespace clfold::support
