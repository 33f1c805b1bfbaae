// Cutting a tensor into boxes that each lie close together in memory.
#pragma once

#include <clfold/descriptor.hpp>

namespace clfold {

struct Box {
  std::vector<std::int64_t> origin;
  std::vector<std::int64_t> shape;

  [[nodiscard]] std::int64_t volume() const;
};

class Boxes {
 public:
  /// Each box has up to `most` elements, but at least a block. The tensor must not be empty.
  Boxes(const TensorDesc& tensor, std::int64_t most);

  [[nodiscard]] std::int64_t count() const;
  /// The boxes come in the order of memory.
  [[nodiscard]] Box at(std::int64_t number) const;

 private:
  std::vector<std::int64_t> shape_;
  std::vector<std::int64_t> usual_;  ///< the shape of a box that the tensor's ends do not cut
  std::vector<std::size_t> order_;   ///< of the axes, fastest first
};

/// The tensor's part of a box in a shape that it broadcasts to. If the tensor has blocks, the box
/// must be one of its own Boxes.
TensorDesc slice(const TensorDesc& tensor, const Box& box);

}  // namespace clfold
