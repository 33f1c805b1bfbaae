#include "host/tiles.hpp"

#include <cstring>

#include "host/view.hpp"

namespace clfold {

std::size_t element_bytes_of(const ReductionDesc& desc) {
  std::size_t bytes = 0;
  for (const Type type : source_types(desc)) bytes += size_of(type);
  return bytes;
}

TensorDesc results_of(const CheckedDesc& checked) {
  if (checked.desc.alg.applies()) {
    ReductionDesc folding = checked.desc;
    folding.alg = Alg::count;
    return {checked.dsts.front().type, result_shape(folding, 0)};
  }
  return added_axis(checked.desc) ? first_values(checked.dsts.front()) : checked.dsts.front();
}

ReductionDesc tile_of(const ReductionDesc& given, const CheckedDesc& whole, const Box& results) {
  Box sources{std::vector<std::int64_t>(whole.shape.size()), whole.shape};
  ReductionDesc tile = with_listed_axes(whole);
  for (std::size_t axis = 0, dst_axis = 0; axis < whole.shape.size(); ++axis) {
    if (!whole.reduced[axis]) {
      sources.origin[axis] = results.origin[dst_axis];
      sources.shape[axis] = results.shape[dst_axis];
    }
    dst_axis += !whole.reduced[axis] || tile.keepdims ? 1 : 0;
  }
  for (std::size_t i = 0; i < given.input_count(); ++i)
    input_of(tile, i) = slice(given.input(i), sources);
  for (std::size_t i = 0; i < whole.dsts.size(); ++i) {
    OutputDesc& dst = dst_of(tile, i);
    Box box = alg_of(given, i).applies() ? sources : results;
    if (const std::vector<std::int64_t>& shape = whole.whole_dst(i).shape;
        shape.size() > box.shape.size()) {
      box.origin.push_back(0);  // with all the values of each result
      box.shape.push_back(shape.back());
    }
    const TensorDesc part = slice(whole.whole_dst(i), box);
    dst = {part.type, part.strides, part.offset, "", {}, dst.post_ops, dst.initial};
    for (PostOp& post_op : dst.post_ops) {
      if (post_op.tensor) post_op.tensor = slice(*post_op.tensor, box);
    }
  }
  return tile;
}

std::span<const std::byte> in_c_order(TensorDesc& view, std::span<const std::byte> host,
                                      std::vector<std::byte>& packed) {
  const TensorDesc given = std::exchange(view, {view.type, view.shape});
  const std::size_t size = size_of(view.type);
  const auto at = [&](std::int64_t offset) {
    return host.subspan(static_cast<std::size_t>(given.offset + offset) * size);
  };
  const checking::View from = checking::View::of(given);
  const std::vector<std::int64_t> dense = strides_of(view);
  bool in_order = true;
  for (std::size_t axis = 0; axis < dense.size(); ++axis)
    in_order &= view.shape[axis] == 1 || from.strides[axis] == dense[axis];
  if (in_order) return at(0).first(buffer_bytes(view));
  packed.resize(buffer_bytes(view));
  std::byte* next = packed.data();
  from.for_each([&](std::int64_t offset) {
    std::memcpy(std::exchange(next, next + size), at(offset).data(), size);
  });
  return packed;
}

std::span<const std::byte> compact(TensorDesc& view, std::span<const std::byte> host,
                                   std::vector<std::byte>& packed) {
  const std::size_t dense = buffer_bytes({view.type, view.shape});
  if (is_blocked(view) || byte_range(view, "src").size() <= 2 * dense) return host;
  return in_c_order(view, host, packed);
}

}  // namespace clfold
