#include "host/boxes.hpp"

#include <algorithm>
#include <numeric>

#include "arithmetic.hpp"
#include "tensors/layout.hpp"

namespace clfold {

std::int64_t Box::volume() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Boxes::Boxes(const TensorDesc& tensor, std::int64_t most)
    : shape_(tensor.shape), usual_(shape_.size(), 1) {
  const Tag tag = Tag::of(tensor);
  order_.assign(tag.order.rbegin(), tag.order.rend());
  for (const Tag::Block& block : tag.blocks) {
    usual_[block.axis] *= block.size;
    most /= block.size;
  }
  for (const std::size_t axis : order_) {
    const std::int64_t all = ceil_div(shape_[axis], usual_[axis]);
    const std::int64_t taken = std::clamp<std::int64_t>(most, 1, all);
    // Whole vectors let every box take the same kernel.
    usual_[axis] *= taken < all && taken > 16 ? taken / 16 * 16 : taken;
    most = taken < all ? 1 : most / taken;
  }
}

std::int64_t Boxes::count() const {
  std::int64_t boxes = 1;
  for (const std::size_t axis : order_) boxes *= ceil_div(shape_[axis], usual_[axis]);
  return boxes;
}

Box Boxes::at(std::int64_t number) const {
  Box box{usual_, usual_};
  for (const std::size_t axis : order_) {
    const std::int64_t along = ceil_div(shape_[axis], usual_[axis]);
    box.origin[axis] *= number % along;
    box.shape[axis] = std::min(usual_[axis], shape_[axis] - box.origin[axis]);
    number /= along;
  }
  return box;
}

TensorDesc slice(const TensorDesc& tensor, const Box& box) {
  TensorDesc part = tensor;
  if (!is_blocked(tensor)) part = {tensor.type, tensor.shape, strides_of(tensor), tensor.offset};
  const std::size_t missing = box.shape.size() - tensor.shape.size();
  for (const LayoutAxis& loop : layout_axes(tensor)) {
    if (tensor.shape[loop.axis] == 1) continue;
    part.shape[loop.axis] = box.shape[missing + loop.axis];
    part.offset += box.origin[missing + loop.axis] / loop.step % loop.extent * loop.stride;
  }
  return part;
}

}  // namespace clfold
