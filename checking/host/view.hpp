// Walks tensors in logical C order, the slow and obvious way.
#pragma once

#include <algorithm>
#include <array>
#include <clfold/descriptor.hpp>

namespace clfold::checking {

struct View {
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};
  /// For each axis, the offset of every element along it if it has blocks; or else nothing.
  std::vector<std::vector<std::int64_t>> tables =
      std::vector<std::vector<std::int64_t>>(shape.size());

  static View of(const TensorDesc& tensor) {
    View view{tensor.shape, std::vector<std::int64_t>(tensor.shape.size())};
    const std::vector<LayoutAxis> parts = layout_axes(tensor);
    for (const LayoutAxis& part : parts) {
      view.strides[part.axis] = part.stride;
      if (std::ranges::count(parts, part.axis, &LayoutAxis::axis) == 1) continue;
      std::vector<std::int64_t>& table = view.tables[part.axis];
      table.resize(static_cast<std::size_t>(view.shape[part.axis]));
      std::int64_t i = 0;
      for (std::int64_t& offset : table) offset += i++ / part.step % part.extent * part.stride;
    }
    return view;
  }

  [[nodiscard]] std::int64_t along(std::size_t axis, std::int64_t i) const {
    return tables[axis].empty() ? i * strides[axis] : tables[axis][static_cast<std::size_t>(i)];
  }

  /// Broadcasts the view to that shape, as NumPy would. The view may have the higher rank.
  void stretch(const std::vector<std::int64_t>& wanted) {
    while (shape.size() < wanted.size()) {
      shape.insert(shape.begin(), 1);
      strides.insert(strides.begin(), 0);
      tables.emplace(tables.begin());
    }
    for (std::size_t axis = shape.size() - wanted.size(), k = 0; k < wanted.size(); ++axis, ++k) {
      if (shape[axis] != 1) continue;
      shape[axis] = wanted[k];
      strides[axis] = 0;
      tables[axis].clear();
    }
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
      total += along(axis, position % shape[axis]);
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
        at -= along(axis, index[axis]);
        if (++index[axis] < shape[axis]) {
          at += along(axis, index[axis]);
          break;
        }
        index[axis] = 0;
      }
    }
  }
};

/// Whether that input has an element for each index of a gather.
inline bool follows_indices(const ReductionDesc& desc, std::size_t input) {
  return desc.indices && desc.indices->weighted && input == desc.more_inputs.size();
}

/// The axis of a shape of that rank that ragged data divides.
inline std::size_t rows_axis(const ReductionDesc& desc, std::size_t rank) {
  const int axis = desc.axes.list().value_or(std::vector{0}).front();
  return static_cast<std::size_t>(axis < 0 ? axis + static_cast<int>(rank) : axis);
}

/// An input, stretched to the shape of all the inputs. The weights of a gather lie along the rows.
inline View broadcast(const ReductionDesc& desc, std::size_t input) {
  View view = follows_indices(desc, input) ? View() : View::of(desc.input(input));
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    if (!follows_indices(desc, i)) view.stretch(desc.input(i).shape);
  }
  if (follows_indices(desc, input))
    view.strides[rows_axis(desc, view.shape.size())] = View::of(desc.input(input)).strides[0];
  return view;
}

/// Which axes of a view of `all` the inputs are reduced.
inline std::vector<bool> reduced_in(const ReductionDesc& desc, const View& all) {
  const auto rank = static_cast<int>(all.shape.size());
  const bool ragged = desc.segments || desc.keys;
  std::vector<bool> reduced(all.shape.size(), !desc.axes.list() && !ragged);
  for (std::size_t axis = 0; desc.dst.shape && axis < reduced.size(); ++axis)
    reduced[axis] = (*desc.dst.shape)[axis] != all.shape[axis];
  if (ragged) reduced[rows_axis(desc, reduced.size())] = true;
  for (const int axis : desc.axes.list().value_or(std::vector<int>())) {
    reduced.at(static_cast<std::size_t>((axis + rank) % rank)) = true;
  }
  return reduced;
}

/// An input's kept axes, and its reduced axes.
inline std::pair<View, View> split_axes(const ReductionDesc& desc, std::size_t input = 0) {
  const View all = broadcast(desc, input);
  const std::vector<bool> reduced = reduced_in(desc, all);
  std::pair<View, View> parts;
  for (std::size_t axis = 0; axis < all.shape.size(); ++axis) {
    View& part = reduced[axis] ? parts.second : parts.first;
    part.shape.push_back(all.shape[axis]);
    part.strides.push_back(all.strides[axis]);
    part.tables.push_back(all.tables[axis]);
  }
  return parts;
}

/// The elements that an output folds; for ragged data, on average.
inline std::int64_t usual_count(const ReductionDesc& desc) {
  const std::int64_t rows = desc.indices ? desc.indices->count : split_axes(desc).second.count();
  if (!desc.segments && !desc.keys) return rows;
  return rows / std::max<std::int64_t>(desc.keys ? desc.keys->bins : desc.segments->count, 1);
}

}  // namespace clfold::checking
