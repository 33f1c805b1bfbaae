// Checks on one tensor's shape, strides and offset.
#pragma once

#include <clfold/descriptor.hpp>

namespace clfold {

/// The bytes of a buffer from a view's lowest element to just past its highest.
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Refuses a bad rank, extent or stride, and any overflow. `role` is "src" or "dst".
ByteRange byte_range(const TensorDesc& tensor, std::string_view role);

bool is_blocked(const TensorDesc& tensor);

/// The strides as given, or those of its layout or of dense C order. A blocked axis gets that
/// within its innermost block. The tensor has passed byte_range.
std::vector<std::int64_t> strides_of(const TensorDesc& tensor);

/// Refuses a tensor two of whose elements are at one address.
void check_no_overlap(const TensorDesc& tensor, std::string_view role);

}  // namespace clfold
