// Checks a descriptor, and works out its destination.
#include "descriptor.hpp"

#include <cmath>

#include "layout.hpp"
#include "operators.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

void check_parameters(const ReductionDesc& desc) {
  if (!std::isfinite(desc.p) || desc.p <= 0)
    refuse("p is {}; it must be finite and above 0", desc.p);
  if (!std::isfinite(desc.eps) || desc.eps < 0) {
    refuse("eps is {}; it must be finite, and 0 or more", desc.eps);
  }
  if (!std::isfinite(desc.correction) || desc.correction < 0) {
    refuse("correction is {}; it must be finite, and 0 or more", desc.correction);
  }
}

}  // namespace

std::bitset<max_rank> reduced_axes(const ReductionDesc& desc) {
  std::bitset<max_rank> reduced;
  if (!desc.axes.list()) return reduced.set();
  const std::vector<int>& axes = *desc.axes.list();
  const auto rank = static_cast<int>(desc.src.shape.size());
  for (const int axis : axes) {
    if (rank == 0) refuse("axis {} is out of range: a tensor of rank 0 has no axes", axis);
    if (axis < -rank || axis >= rank) {
      refuse("axis {} is out of range for shape {}; use {} to {}", axis, desc.src.shape, -rank,
             rank - 1);
    }
    const auto index = static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
    if (reduced[index]) refuse("axes {} repeat axis {}; name each axis once", axes, index);
    reduced[index] = true;
  }
  return reduced;
}

TensorDesc destination(const ReductionDesc& desc) {
  byte_range(desc.src, "src");
  check_parameters(desc);
  const std::bitset<max_rank> reduced = reduced_axes(desc);
  TensorDesc dst{.type = desc.dst.type.value_or(default_dst_type(desc.alg, desc.src.type)),
                 .strides = desc.dst.strides,
                 .offset = desc.dst.offset};
  for (std::size_t axis = 0; axis < desc.src.shape.size(); ++axis) {
    if (!reduced[axis] || desc.keepdims)
      dst.shape.push_back(reduced[axis] ? 1 : desc.src.shape[axis]);
    if (reduced[axis] && desc.src.shape[axis] == 0 && needs_an_element(desc.alg)) {
      refuse("{} needs at least one element, but reduced axis {} of shape {} is empty",
             to_string(desc.alg), axis, desc.src.shape);
    }
  }
  byte_range(dst, "dst");
  check_no_overlap(dst, "dst");
  dst.strides = strides_of(dst);
  return dst;
}

}  // namespace clfold
