// oneDNN's names for layouts.
#pragma once

#include <clfold/descriptor.hpp>

namespace clfold {

struct Tag {
  struct Block {
    std::size_t axis;
    std::int64_t size;
  };

  std::vector<std::size_t> order{};  ///< of the axes, slowest first
  std::vector<Block> blocks{};       ///< which come after those, likewise

  /// Refuses text that is no tag for a tensor of this rank.
  static Tag parse(std::string_view text, std::size_t rank);
  /// Its own, or else the order of its strides.
  static Tag of(const TensorDesc& tensor);

  /// Such as "aBcd16b".
  [[nodiscard]] std::string text() const;
  /// With an axis taken out, and those after it renumbered.
  void remove(std::size_t axis);
};

bool is_any_layout(std::string_view text);

}  // namespace clfold
