#include "host/wrapping.hpp"

namespace clfold {
namespace {

/// Host bytes for one buffer, and the tensors that lie in them.
struct Region {
  const std::byte* begin;
  const std::byte* end;
  bool in_place;
  std::vector<std::size_t> tensors;
};

/// A region for each tensor, by address.
std::vector<Region> own_regions(const detail::ReductionState& state, const HostBytes& hosts) {
  std::vector<Region> regions;
  for (std::size_t i = 0; i < state.problem.tensors.size(); ++i) {
    const CallTensor& tensor = state.problem.tensors[i];
    const ByteRange range = device_range(tensor);
    if (hosts[i].empty() || range.size() == 0) continue;
    state.engine->check_fits(range.size(), "{} covers {} bytes", tensor.role, range.size());
    const std::byte* begin = hosts[i].data() + range.begin;
    const bool aligned = reinterpret_cast<std::uintptr_t>(begin) % size_of(tensor.desc.type) == 0;
    regions.push_back(
        {begin, begin + range.size(), state.device().facts.shares_host_memory && aligned, {i}});
  }
  std::ranges::sort(regions, {}, &Region::begin);
  return regions;
}

/// Destinations that interleave share a buffer, or the one read back later would undo the other. So
/// does a destination with the source that it replaces. A destination comes first in its region.
std::vector<Region> with_destinations_joined(const detail::ReductionState& state,
                                             const std::vector<Region>& regions) {
  const auto is_dst = [&](const Region& each) {
    return state.problem.tensors[each.tensors[0]].is_dst;
  };
  std::vector<Region> all;
  for (const Region& region : regions) {
    // A source's region may start a little before its elements, and so reach a destination that it
    // does not overlap.
    const auto joins = [&](const Region& earlier) {
      if (is_dst(region) != is_dst(earlier)) return region.end == earlier.end;
      return is_dst(region) && region.begin < earlier.end;
    };
    if (all.empty() || !joins(all.back())) {
      all.push_back(region);
      continue;
    }
    Region& joined = all.back();
    joined.end = std::max(joined.end, region.end);
    joined.in_place &= region.in_place && is_dst(region) != is_dst(joined);
    joined.tensors.insert(is_dst(region) ? joined.tensors.begin() : joined.tensors.end(),
                          region.tensors[0]);
  }
  return all;
}

/// Of two regions in place that overlap, the later joins the earlier if it can, or else is copied.
std::vector<Region> apart(const detail::ReductionState& state, const std::vector<Region>& regions) {
  const std::vector<CallTensor>& tensors = state.problem.tensors;
  std::vector<Region> all;
  std::optional<std::size_t> last_in_place;
  for (Region region : regions) {
    if (region.in_place && last_in_place && region.begin < all[*last_in_place].end) {
      Region& earlier = all[*last_in_place];
      const CallTensor& tensor = tensors[region.tensors[0]];
      const auto start = static_cast<std::size_t>(region.begin - earlier.begin);
      if (!tensor.is_dst && !tensors[earlier.tensors[0]].is_dst &&
          start % size_of(tensor.desc.type) == 0 &&
          std::cmp_less_equal(region.end - earlier.begin, state.engine->info.max_buffer_bytes)) {
        earlier.end = std::max(earlier.end, region.end);
        earlier.tensors.push_back(region.tensors[0]);
        continue;
      }
      region.in_place = false;
    }
    if (region.in_place) last_in_place = all.size();
    all.push_back(region);
  }
  return all;
}

}  // namespace

ByteRange device_range(const CallTensor& tensor) {
  return {tensor.is_dst ? tensor.range.begin : tensor.range.begin / 16 * 16, tensor.range.end};
}

std::vector<Shared<Buffer>> wrap_host_memory(const detail::ReductionState& state,
                                             const HostBytes& hosts, Call& call) {
  std::vector<Shared<Buffer>> buffers;
  for (const Region& region :
       apart(state, with_destinations_joined(state, own_regions(state, hosts)))) {
    const CallTensor& first = state.problem.tensors[region.tensors[0]];
    buffers.push_back(state.device().wrap({region.begin, region.end},
                                          {first.is_dst, region.in_place}, first.role));
    for (const std::size_t i : region.tensors)
      call.operands[i] = {buffers.back().get(), hosts[i].data() - region.begin};
  }
  return buffers;
}

}  // namespace clfold
