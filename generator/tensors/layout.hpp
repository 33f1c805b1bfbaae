// How one tensor lies in memory: its shape, its offset, and its strides or its layout tag.
#pragma once

#include <clfold/descriptor.hpp>

namespace clfold {

/// A layout as oneDNN names it.
struct Tag {
  struct Block {
    std::size_t axis;
    std::int64_t size;
  };

  std::vector<std::size_t> order{};  ///< of the axes, slowest first
  std::vector<Block> blocks{};       ///< faster than all the axes, and slowest first too

  /// The tensor's layout, or else the order of its strides. Refuses a layout that is no tag for the
  /// tensor's rank.
  static Tag of(const TensorDesc& tensor);

  /// Such as "aBcd16b".
  [[nodiscard]] std::string text() const;
  /// Takes an axis out, and renumbers the later axes.
  void remove(std::size_t axis);
};

bool is_any_layout(std::string_view text);

/// The bytes of a buffer from a view's lowest element to just past its highest.
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Refuses a bad rank, extent or stride, and any overflow. `role` is "src" or "dst".
ByteRange byte_range(const TensorDesc& tensor, std::string_view role);

bool is_blocked(const TensorDesc& tensor);

/// The given strides, or else those of the layout or of dense C order. A blocked axis gets its
/// stride within its innermost block. The tensor has passed byte_range.
std::vector<std::int64_t> strides_of(const TensorDesc& tensor);

/// Refuses a tensor two of whose elements are at one address.
void check_no_overlap(const TensorDesc& tensor, std::string_view role);

/// Whether a shape broadcasts to the `wanted` one, as in NumPy.
bool broadcasts_to(const std::vector<std::int64_t>& shape, const std::vector<std::int64_t>& wanted);

/// Whether two destinations take turns in memory, as the members of an array of structs do, and so
/// share no byte. The buffer of `b` starts `distance` bytes after that of `a`.
bool interleave(const TensorDesc& a, const TensorDesc& b, std::int64_t distance);

/// Whether each element of `b` takes just the bytes of the same element of `a`. `distance` is as
/// above.
bool coincide(const TensorDesc& a, const TensorDesc& b, std::int64_t distance);

}  // namespace clfold
