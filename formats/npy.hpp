// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <clfold/descriptor.hpp>
#include <clfold/error.hpp>

#include "files.hpp"

namespace clfold::formats {

/// A tensor from a file.
struct NpyFile {
  MappedFile file;
  TensorDesc tensor;                ///< with strides, for Fortran order
  std::span<const std::byte> data;  ///< in the host's byte order; points into `file`
};

/// What the start of a .npy file says of the rest.
struct NpyHeader {
  TensorDesc tensor;
  std::size_t bytes = 0;  ///< of the header, which the data follows
  bool swapped = false;   ///< whether the data has another byte order than the host
};

/// A tensor that is whole, but that clfold cannot read.
struct CLFOLD_API UnusableTensor : Error {
  explicit UnusableTensor(const std::string& message)
      : Error(ErrorCode::invalid_argument, message) {}
};

/// How many bytes of a file hold its header, going by the first 12.
CLFOLD_API std::size_t npy_header_bytes(std::string_view file);

/// `start` has at least the header of a file of `file_bytes`. `as` must be the file's own type, or
/// bf16 or fp8 for a file of elements of their size.
CLFOLD_API NpyHeader parse_npy_header(std::string_view start, std::size_t file_bytes,
                                      std::optional<Type> as);

/// The tensor of a header that is at byte `at` of the file. Data in the other byte order is
/// copied to a temporary file.
CLFOLD_API NpyFile tensor_in(const MappedFile& file, std::size_t at, const NpyHeader& header);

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
