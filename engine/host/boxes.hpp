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
  /// Of up to `most` elements each, or one of the tensor's blocks. The tensor is not empty.
  Boxes(const TensorDesc& tensor, std::int64_t most);

  [[nodiscard]] std::int64_t count() const;
  /// They come in the order of memory.
  [[nodiscard]] Box at(std::int64_t number) const;

 private:
  std::vector<std::int64_t> shape_;
  std::vector<std::int64_t> usual_;  ///< the shape of a box that meets no end
  std::vector<std::size_t> order_;   ///< of the axes, fastest first
};

/// The view of a box of a shape that the tensor broadcasts to. A blocked tensor takes only its own
/// Boxes.
TensorDesc slice(const TensorDesc& tensor, const Box& box);

}  // namespace clfold
