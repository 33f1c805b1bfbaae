#include "tensors/layout.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "arithmetic.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

/// Adds a * b to total, unless that overflows.
bool add_product(std::int64_t& total, std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(total, product, &total);
}

void check_shape(const TensorDesc& tensor, std::string_view role) {
  if (tensor.shape.size() > max_rank) {
    refuse("{} has rank {}; the limit is {}", role, tensor.shape.size(), max_rank);
  }
  if (!tensor.strides.empty() && tensor.strides.size() != tensor.shape.size()) {
    refuse("{} strides {} do not match shape {}; give one for each axis, or none", role,
           tensor.strides, tensor.shape);
  }
  std::int64_t bytes = info(tensor.type).size;
  for (const std::int64_t extent : tensor.shape) {
    if (extent == any_extent) {
      refuse("{} shape has a null extent, which is only for precompiling; give a size", role);
    }
    if (extent < 0) refuse("{} shape {} has a negative extent", role, tensor.shape);
    if (__builtin_mul_overflow(bytes, std::max<std::int64_t>(extent, 1), &bytes)) {
      refuse("{} shape {} is too large: its size overflows 63 bits", role, tensor.shape);
    }
  }
}

struct Step {
  std::int64_t stride;
  std::int64_t most;   ///< steps that can be taken: the extent less one
  std::int64_t reach;  ///< how far all smaller strides together can move
};

/// Whether steps along the axes, not all zero, can move by `distance`. Ordinary layouts, in which a
/// stride exceeds the reach of all smaller ones, leave one choice at each level. Running out of
/// `budget` counts as yes.
bool can_move(std::span<const Step> axes, __int128_t distance, bool moved, int& budget) {
  if (axes.empty()) return moved && distance == 0;
  const Step& axis = axes.back();
  const __int128_t low =
      std::max<__int128_t>((distance - axis.reach) / axis.stride - 1, -axis.most);
  const __int128_t high =
      std::min<__int128_t>((distance + axis.reach) / axis.stride + 1, axis.most);
  for (__int128_t n = moved ? low : 0; n <= high; ++n) {
    const __int128_t left = distance - n * axis.stride;
    if (left < -axis.reach || left > axis.reach) continue;
    --budget;
    if (budget < 0 || can_move(axes.first(axes.size() - 1), left, moved || n != 0, budget)) {
      return true;
    }
  }
  return false;
}

/// The bytes of a tensor that has a layout, from its offset on.
std::int64_t tagged_bytes(const TensorDesc& tensor, std::string_view role) {
  const std::vector<LayoutAxis> axes = within(role, [&] { return layout_axes(tensor); });
  const auto agrees = [&](const LayoutAxis& part) {
    return axes.size() == tensor.shape.size() && part.stride == tensor.strides[part.axis];
  };
  if (!tensor.strides.empty() && !std::ranges::all_of(axes, agrees)) {
    refuse("{} has both the layout '{}' and other strides, {}; give one or the other", role,
           tensor.layout, tensor.strides);
  }
  return info(tensor.type).size * (axes.empty() ? 1 : axes.front().extent * axes.front().stride);
}

}  // namespace

std::vector<LayoutAxis> layout_axes(const TensorDesc& tensor) {
  check_shape(tensor, "tensor");
  std::vector<LayoutAxis> axes;
  if (tensor.layout.empty()) {
    for (const std::int64_t stride : strides_of(tensor))
      axes.push_back({axes.size(), 1, tensor.shape[axes.size()], stride});
    return axes;
  }
  const Tag tag = Tag::of(tensor);
  std::array<std::int64_t, max_rank> steps{};
  steps.fill(1);
  std::int64_t stride = 1;
  const auto add = [&](std::size_t axis, std::int64_t extent) {
    axes.insert(axes.begin(), {axis, steps.at(axis), extent, stride});
    if (stride > INT64_MAX / info(tensor.type).size / std::max<std::int64_t>(extent, 1))
      refuse("shape {} is too large: its padded size overflows 63 bits", tensor.shape);
    stride *= std::max<std::int64_t>(extent, 1);
    steps.at(axis) *= extent;
  };
  for (const Tag::Block& block : std::views::reverse(tag.blocks)) add(block.axis, block.size);
  for (const std::size_t axis : std::views::reverse(tag.order))
    add(axis, ceil_div(tensor.shape[axis], steps.at(axis)));
  return axes;
}

bool is_blocked(const TensorDesc& tensor) {
  return !tensor.layout.empty() && !Tag::of(tensor).blocks.empty();
}

std::vector<std::int64_t> strides_of(const TensorDesc& tensor) {
  if (!tensor.strides.empty()) return tensor.strides;
  std::vector<std::int64_t> strides(tensor.shape.size());
  if (!tensor.layout.empty()) {
    for (const LayoutAxis& part : layout_axes(tensor)) strides[part.axis] = part.stride;
    return strides;
  }
  std::int64_t stride = 1;
  for (std::size_t axis = strides.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(tensor.shape[axis], 1);
  }
  return strides;
}

ByteRange byte_range(const TensorDesc& tensor, std::string_view role) {
  check_shape(tensor, role);
  if (tensor.offset < 0) refuse("{} offset {} is negative", role, tensor.offset);
  const std::int64_t tagged = tensor.layout.empty() ? 0 : tagged_bytes(tensor, role);
  if (std::ranges::count(tensor.shape, 0) > 0) return {};
  const std::int64_t size = info(tensor.type).size;
  const std::vector<std::int64_t> strides =
      tagged > 0 ? std::vector<std::int64_t>() : strides_of(tensor);
  std::int64_t lowest = tensor.offset;
  std::int64_t highest = tensor.offset;
  std::int64_t end = std::max(size, tagged);
  bool fits = true;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    fits = fits &&
           add_product(strides[axis] < 0 ? lowest : highest, strides[axis], tensor.shape[axis] - 1);
  }
  if (!fits || !add_product(end, highest, size)) {
    refuse("{} with shape {}, strides {} and offset {} is too large: its offsets overflow 63 bits",
           role, tensor.shape, strides, tensor.offset);
  }
  if (lowest < 0) {
    refuse("{} strides {} reach before the buffer from offset {}; the offset must be at least {}",
           role, strides, tensor.offset,
           static_cast<std::uint64_t>(tensor.offset) - static_cast<std::uint64_t>(lowest));
  }
  return {static_cast<std::size_t>(lowest * size), static_cast<std::size_t>(end)};
}

bool coincide(const TensorDesc& a, const TensorDesc& b, std::int64_t distance) {
  const std::int64_t size = info(a.type).size;
  if (a.shape != b.shape || size != info(b.type).size || distance != (a.offset - b.offset) * size)
    return false;
  const std::array strides{strides_of(a), strides_of(b)};
  for (std::size_t axis = 0; axis < a.shape.size(); ++axis) {
    if (a.shape[axis] > 1 && strides[0][axis] != strides[1][axis]) return false;
  }
  return true;
}

bool broadcasts_to(const std::vector<std::int64_t>& shape,
                   const std::vector<std::int64_t>& wanted) {
  const auto fits = [](std::int64_t extent, std::int64_t other) {
    return extent == other || extent == 1;
  };
  return shape.size() <= wanted.size() &&
         std::equal(shape.rbegin(), shape.rend(), wanted.rbegin(), fits);
}

bool interleave(const TensorDesc& a, const TensorDesc& b, std::int64_t distance) {
  if (is_blocked(a) || is_blocked(b)) return false;
  // The bytes that a tensor covers, with every axis left out that moves by whole periods.
  const auto within_period = [](const TensorDesc& tensor, std::int64_t period) {
    TensorDesc part{tensor.type, tensor.shape, strides_of(tensor), tensor.offset};
    for (std::size_t axis = 0; axis < part.shape.size(); ++axis) {
      if (part.strides[axis] * info(part.type).size % period == 0) part.shape[axis] = 1;
    }
    return byte_range(part, "dst");
  };
  const std::vector<std::int64_t> strides = strides_of(a);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (a.shape[axis] < 2) continue;
    const std::int64_t period = std::abs(strides[axis]) * info(a.type).size;
    const ByteRange first = within_period(a, period);
    const ByteRange second = within_period(b, period);
    const std::int64_t apart =
        (distance + static_cast<std::int64_t>(second.begin - first.begin)) % period;
    const auto gap = static_cast<std::size_t>(apart < 0 ? apart + period : apart);
    if (first.size() <= gap && std::cmp_less_equal(gap + second.size(), period)) return true;
  }
  return false;
}

std::size_t buffer_bytes(const TensorDesc& tensor) { return byte_range(tensor, "tensor").end; }

void check_no_overlap(const TensorDesc& tensor, std::string_view role) {
  if (tensor.strides.empty() || std::ranges::count(tensor.shape, 0) > 0) return;
  std::vector<Step> axes;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] == 1) continue;
    axes.push_back({std::abs(tensor.strides[axis]), tensor.shape[axis] - 1, 0});
  }
  std::ranges::sort(axes, {}, &Step::stride);
  for (std::size_t i = 1; i < axes.size(); ++i) {
    axes[i].reach = axes[i - 1].reach + axes[i - 1].stride * axes[i - 1].most;
  }
  int budget = 1 << 22;
  if (axes.empty() || (axes.front().stride > 0 && !can_move(axes, 0, false, budget))) return;
  refuse("{} strides {} {} for shape {}; each element needs an address of its own", role,
         tensor.strides, budget < 0 ? "are too entangled to check" : "overlap", tensor.shape);
}

}  // namespace clfold
