// Walks tensors in logical C order, the slow and obvious way.
#pragma once

#include <algorithm>
#include <array>
#include <clfold/descriptor.hpp>

namespace clfold::support {

struct View {
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};

  static View of(const TensorDesc& tensor) {
    View view{tensor.shape, tensor.strides};
    if (!view.strides.empty()) return view;
    view.strides.assign(view.shape.size(), 1);
    for (std::size_t axis = view.shape.size(); axis-- > 1;) {
      view.strides[axis - 1] = view.strides[axis] * view.shape[axis];
    }
    return view;
  }

  [[nodiscard]] std::int64_t count() const {
    std::int64_t product = 1;
    for (const std::int64_t extent : shape) product *= extent;
    return product;
  }

  /// The offset of the element at a C-order position.
  [[nodiscard]] std::int64_t offset(std::int64_t position) const {
    std::int64_t total = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) {
      total += position % shape[axis] * strides[axis];
    }
    return total;
  }

  /// Calls visit(offset) for each element.
  template <class Visit>
  void for_each(Visit visit) const {
    std::array<std::int64_t, max_rank> index{};
    std::int64_t at = 0;
    for (std::int64_t left = count(); left > 0; --left) {
      visit(at);
      for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (++index[axis] < shape[axis]) {
          at += strides[axis];
          break;
        }
        at -= (shape[axis] - 1) * strides[axis];
        index[axis] = 0;
      }
    }
  }
};

/// An input, stretched to the shape of all.
inline View broadcast(const ReductionDesc& desc, std::size_t input) {
  View view = View::of(desc.input(input));
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    const std::vector<std::int64_t>& shape = desc.input(i).shape;
    while (view.shape.size() < shape.size()) {
      view.shape.insert(view.shape.begin(), 1);
      view.strides.insert(view.strides.begin(), 0);
    }
    for (std::size_t axis = view.shape.size() - shape.size(), k = 0; k < shape.size();
         ++axis, ++k) {
      if (view.shape[axis] != 1) continue;
      view.shape[axis] = shape[k];
      view.strides[axis] = 0;
    }
  }
  return view;
}

/// An input's kept axes, and its reduced axes. Ragged data reduces the first.
inline std::pair<View, View> split_axes(const ReductionDesc& desc, std::size_t input = 0) {
  const View all = broadcast(desc, input);
  const auto rank = static_cast<int>(all.shape.size());
  const bool ragged = desc.segments || desc.keys;
  std::vector<bool> reduced(all.shape.size(), !desc.axes.list() && !ragged);
  if (ragged) reduced[0] = true;
  for (const int axis : desc.axes.list().value_or(std::vector<int>())) {
    reduced.at(static_cast<std::size_t>((axis + rank) % rank)) = true;
  }
  std::pair<View, View> parts;
  for (std::size_t axis = 0; axis < all.shape.size(); ++axis) {
    View& part = reduced[axis] ? parts.second : parts.first;
    part.shape.push_back(all.shape[axis]);
    part.strides.push_back(all.strides[axis]);
  }
  return parts;
}

/// The elements that an output folds; for ragged data, on average.
inline std::int64_t usual_count(const ReductionDesc& desc) {
  const std::int64_t rows = desc.indices ? desc.indices->count : split_axes(desc).second.count();
  if (!desc.segments && !desc.keys) return rows;
  return rows / std::max<std::int64_t>(desc.keys ? desc.keys->bins : desc.segments->count, 1);
}

}  // namespace clfold::support
