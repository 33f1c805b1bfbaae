#include "nest.hpp"

#include <algorithm>

#include "descriptor.hpp"
#include "layout.hpp"
#include "operators.hpp"

namespace clfold {
namespace {

/// Whether `outer` takes up, in every operand, where `inner` ends.
bool continues(const NestAxis& inner, const NestAxis& outer) {
  const auto follows = [&](std::int64_t NestAxis::*stride) {
    return static_cast<__int128_t>(inner.*stride) * inner.extent == outer.*stride;
  };
  return follows(&NestAxis::src_stride) && follows(&NestAxis::dst_stride) &&
         follows(&NestAxis::index_stride);
}

void simplify(std::vector<NestAxis>& axes, Nest& nest) {
  std::erase_if(axes, [](const NestAxis& axis) { return axis.extent == 1; });
  for (NestAxis& axis : axes) {
    if (axis.src_stride >= 0) continue;
    nest.src_offset += (axis.extent - 1) * axis.src_stride;
    nest.dst_offset += (axis.extent - 1) * axis.dst_stride;
    nest.index_offset += (axis.extent - 1) * axis.index_stride;
    axis = {axis.extent, -axis.src_stride, -axis.dst_stride, -axis.index_stride};
  }
  std::ranges::stable_sort(axes, faster);
  for (std::size_t i = axes.size(); i-- > 1;) {
    if (!continues(axes[i - 1], axes[i])) continue;
    axes[i - 1].extent *= axes[i].extent;
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (axes.empty()) axes.emplace_back();
}

}  // namespace

bool faster(const NestAxis& a, const NestAxis& b) {
  return a.src_stride != 0 && (b.src_stride == 0 || a.src_stride < b.src_stride);
}

std::int64_t volume(const std::vector<NestAxis>& axes) {
  std::int64_t product = 1;
  for (const NestAxis& axis : axes) product *= axis.extent;
  return product;
}

Nest make_nest(const ReductionDesc& desc, const TensorDesc& dst) {
  const std::bitset<max_rank> reduced = reduced_axes(desc);
  const std::vector<std::int64_t> strides = strides_of(desc.src);
  const bool empty = std::ranges::count(desc.src.shape, 0) > 0;
  Nest nest{.src_offset = empty ? 0 : desc.src.offset, .dst_offset = dst.offset};
  std::int64_t index_stride = info(desc.alg).family == OperatorRow::position ? 1 : 0;
  std::size_t dst_axis = dst.shape.size();
  for (std::size_t axis = strides.size(); axis-- > 0;) {
    const std::int64_t extent = desc.src.shape[axis];
    const std::int64_t stride = empty ? 0 : strides[axis];
    if (!reduced[axis] || desc.keepdims) --dst_axis;
    if (reduced[axis]) {
      nest.reduced.push_back({extent, stride, 0, index_stride});
      index_stride *= extent;
    } else {
      nest.kept.push_back({extent, stride, dst.strides[dst_axis], 0});
    }
  }
  simplify(nest.kept, nest);
  simplify(nest.reduced, nest);
  return nest;
}

}  // namespace clfold
