// Checks the bins and the range of a histogram, and works out its parameters.
#include <cfloat>
#include <cmath>

#include "operators/operators.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

Type edges_of(const ReductionDesc& desc) {
  const KeyOutput output{.alg = desc.alg, .dst_type = desc.dst.type.value_or(Type::s64)};
  return edge_type(fed_types(output, {.src_types = source_types(desc)}).front());
}

/// How far from a bin's middle, in bins, a guess may lie and still stand. Farther out, the
/// roundings of the guess and of an edge could together have moved it to another bin.
double slack(const ReductionDesc& desc, double width) {
  const Type edges = edges_of(desc);
  const double largest = std::max({std::abs(desc.range->front()), std::abs(desc.range->back()),
                                   std::ldexp(1, least_exponent(edges))});
  const double bins = std::ldexp(desc.histogram_bins, edges == Type::f64 ? -50 : -21);
  const double largest_scale = edges == Type::f64 ? DBL_MAX : FLT_MAX;
  // No guess stands if the scale or a distance leaves the range of normal numbers.
  if (1 / width > largest_scale || largest > largest_scale / 8) return 0;
  return 0.5 - std::ldexp(largest / width, 1 - info(edges).fraction_bits) - bins;
}

}  // namespace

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
  const Type edges = edges_of(desc);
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

double histogram_parameter(const ReductionDesc& desc, std::string_view name) {
  const auto [low, high] = *desc.range;
  const auto bins = static_cast<double>(desc.histogram_bins);
  const double width = (high - low) / bins;
  if (name == "low") return low;
  if (name == "high") return high;
  if (name == "width") return width;
  if (name == "scale") return slack(desc, width) > 0 ? 1 / width : 0;
  return name == "slack" ? slack(desc, width) : bins;
}

}  // namespace clfold
