// Checks the bins and the range of a histogram.
#include <cfloat>
#include <cmath>

#include "operators/operators.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {

bool is_histogram(const ReductionDesc& desc) { return kind_of(desc.alg) == OperatorKind::binning; }

void check_histogram(const ReductionDesc& desc) {
  constexpr std::int64_t most_bins = 1 << 20;
  if (std::ranges::count(algs_of(desc), OperatorKind::binning, kind_of) == 0) {
    if (desc.range) refuse("range applies only to histogram");
    return;
  }
  if (desc.output_count() > 1) refuse("histogram cannot share a pass; give it a call of its own");
  if (is_ragged(desc)) refuse("histogram takes no segments or keys; use axes, or where");
  if (source_blocks(desc) > 0) refuse("histogram takes no blocked source");
  if (desc.histogram_bins < 1 || desc.histogram_bins > most_bins)
    refuse("histogram_bins is {}; use 1 to {}", desc.histogram_bins, most_bins);
  if (!desc.range) refuse("histogram needs a range, from its lowest edge to its highest");

  const auto [low, high] = *desc.range;
  const KeyOutput output{.alg = desc.alg, .dst_type = desc.dst.type.value_or(Type::s64)};
  const Type edges = edge_type(fed_types(output, {.src_types = source_types(desc)}).front());
  const double size = std::max(std::abs(low), std::abs(high));
  if (!(low < high) || !std::isfinite(high - low) || (edges != Type::f64 && size > FLT_MAX)) {
    refuse("range is [{}, {}]; it must rise, and be finite in {}", low, high,
           edges == Type::f64 ? "f64" : "f32");
  }
  const int exponent = std::max(std::ilogb(std::nextafter(size, 0)), least_exponent(edges));
  const double width = (high - low) / static_cast<double>(desc.histogram_bins);
  if (width < std::ldexp(1, exponent - info(edges).fraction_bits)) {
    refuse("histogram_bins is {}, but {} cannot tell so many edges apart in the range [{}, {}]",
           desc.histogram_bins, to_string(edges), low, high);
  }
}

}  // namespace clfold
