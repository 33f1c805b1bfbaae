#include "host/random_input.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "host/reference.hpp"
#include "host/scalar.hpp"
#include "host/view.hpp"
#include "npy.hpp"
#include "refuse.hpp"

namespace clfold::checking {
namespace {

/// Some values lie outside a histogram's range, and some on or beside an edge.
Real around_range(const ReductionDesc& desc, Real unit, bool on_edge) {
  const auto bins = static_cast<Real>(desc.histogram_bins);
  const auto [low, high] = desc.range.value();
  const Real place = (1.2L * unit - 0.1L) * bins;
  return low + (high - low) / bins * (on_edge ? std::rint(place) : place);
}

/// A mean away from zero shows a missed element best, but would overflow an f16 sum.
Real usual_float(const ReductionDesc& desc, Type type, Real unit) {
  return 2 * unit - (type == Type::f16 && desc.alg == Alg::sum ? 1 : 0.5L);
}

Real random_value(const ReductionDesc& desc, Type type, Real count, std::mt19937_64& random) {
  const ScalarType& scalar = scalar_type(type);
  const Real unit = static_cast<Real>(random()) * 0x1p-64L;
  const Real sign = random() % 2 == 0 || scalar.kind == 'u' ? 1 : -1;
  if (desc.skip_nan && is_float(type) && random() % 8 == 0) return NAN;
  if (desc.range) return around_range(desc, unit, random() % 1024 == 0);
  if (desc.alg == Alg::count_nonfinite && is_float(type) && random() % 3 == 0)
    return unit < 0.5L ? NAN : sign * HUGE_VALL;
  if (desc.alg == Alg::all || desc.alg == Alg::any) {
    const bool rare = unit * count < 0.7L;
    return rare == (desc.alg == Alg::any) ? 2 * sign : 0;
  }
  if (desc.alg == Alg::count_nonzero && random() % 3 == 0) return 0;
  if (type == Type::boolean) return desc.alg == Alg::mul || unit < 0.5L ? 1 : 0;
  if (is_float(type)) {
    if (desc.alg == Alg::mul) return sign * std::exp((unit - 0.5L) / std::sqrt(count));
    return usual_float(desc, type, unit);
  }
  // Powers and exponentials of wide integers would overflow.
  const bool wide = desc.alg.built_in() && desc.alg != Alg::logsumexp && desc.alg != Alg::softmax &&
                    desc.alg != Alg::norm_lp_power_p_max && desc.alg != Alg::norm_lp_power_p_sum;
  const Real value = std::floor(std::ldexp(unit, wide ? scalar.digits : 3));
  return sign * (desc.alg == Alg::mul ? 2 * std::floor(value / 2) + 1 : value);
}

template <std::size_t Size>
void draw(const Bytes& pool, std::uint64_t state, Bytes& input) {
  const std::size_t choices = pool.size() / Size;
  for (std::size_t at = 0; at < input.size(); at += Size) {
    state = state * 6364136223846793005U + 1442695040888963407U;  // Knuth's MMIX generator
    std::memcpy(&input[at], &pool[((state >> 32) * choices >> 32) * Size], Size);
  }
}

Bytes random_input(const ReductionDesc& desc, const TensorDesc& src, std::uint64_t seed,
                   bool is_weight = false) {
  const std::size_t size = size_of(src.type);
  const std::size_t elements = buffer_bytes(src) / size;
  const auto count = static_cast<Real>(std::max<std::int64_t>(usual_count(desc), 1));
  // Making a value is slow, so a large input draws from a pool.
  std::mt19937_64 random(seed);
  Bytes pool(std::min<std::size_t>(elements, 1 << 16) * size);
  for (std::size_t at = 0; at < pool.size(); at += size) {
    const Real value = random_value(desc, src.type, count, random);
    if (parts_of(src.type) == 1) {
      store(is_weight ? std::abs(value) : value, src.type, &pool[at]);
      continue;
    }
    const Real angle = static_cast<Real>(random() % 1000) / 500;
    store(value * std::cos(angle), src.type, &pool[at]);
    store(value * std::sin(angle), src.type, &pool[at], 1);
  }
  if (pool.size() == elements * size) return pool;
  Bytes input(elements * size);
  constexpr std::array fills{draw<1>, draw<2>, draw<4>, draw<8>, draw<16>};
  fills.at(static_cast<std::size_t>(std::countr_zero(size)))(pool, random(), input);
  return input;
}

/// Keeps a tensor's elements, and gives all other bytes that value.
Bytes surrounded(const TensorDesc& tensor, const Bytes& bytes, std::byte value) {
  Bytes all(bytes.size(), value);
  const auto size = static_cast<std::int64_t>(size_of(tensor.type));
  View::of(tensor).for_each([&](std::int64_t offset) {
    const std::int64_t at = (tensor.offset + offset) * size;
    std::copy_n(bytes.begin() + at, size, all.begin() + at);
  });
  return all;
}

/// The values are modest, so that they do not drown the result that they join.
Bytes random_operand(const TensorDesc& tensor, std::uint64_t seed) {
  return random_input({.alg = Alg::logsumexp}, tensor, seed);
}

}  // namespace

std::vector<Bytes> random_inputs(const ReductionDesc& desc, std::uint64_t seed) {
  std::vector<Bytes> all;
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    const TensorDesc& input = desc.input(i);
    const bool is_weight =
        i == 1 && (desc.alg == Alg::weighted_mean || desc.alg == Alg::weighted_variance);
    all.push_back(i > desc.more_inputs.size()
                      ? random_operand(input, seed + 1000 * i)
                      : random_input(desc, input, seed + 1000 * i, is_weight));
    // NaN shows best if padding gets into a result.
    const auto elements = static_cast<std::size_t>(View::of(input).count());
    if (!input.layout.empty() && is_float(input.type) && !desc.skip_nan &&
        all[i].size() > elements * size_of(input.type))
      all[i] = surrounded(input, all[i], std::byte{0xff});
  }
  for (const std::string_view name : list_names(desc))
    all.push_back(random_list(desc, name, seed + 1000 * all.size()));
  const std::vector<TensorDesc> inputs = call_inputs(desc);
  while (all.size() < inputs.size())
    all.push_back(random_operand(inputs[all.size()], seed + 1000 * all.size()));
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    if (!accumulates(desc.output(i).dst)) continue;
    const TensorDesc dst = destination(desc, i);
    all.push_back(surrounded(dst, random_operand(dst, seed + 1000 * all.size()), poison));
  }
  return all;
}

std::vector<Bytes> inputs_for(const Problem& problem, std::uint64_t seed) {
  std::vector<Bytes> all = random_inputs(problem.desc, seed);
  for (const auto& [number, path] : problem.files) {
    const formats::NpyFile file =
        formats::read_npy(path, call_inputs(problem.desc).at(number).type);
    if (file.data.size() != all[number].size()) {
      refuse("{} has {} bytes of data, but the problem takes {}", path.string(), file.data.size(),
             all[number].size());
    }
    std::ranges::copy(file.data, all[number].begin());
  }
  if (!problem.files.empty()) check_lists(problem.desc, {all.begin(), all.end()});
  return all;
}

bool also_serve(const std::vector<Bytes>& inputs, const ReductionDesc& made_for,
                const ReductionDesc& desc) {
  const auto is_simple = [](const ReductionDesc& each) {
    bool simple = list_names(each).empty();
    for (std::size_t i = 0; i < each.input_count(); ++i)
      simple = simple && each.input(i).layout.empty();
    for (std::size_t i = 0; i < each.output_count(); ++i)
      simple = simple && each.output(i).dst.post_ops.empty();
    return simple;
  };
  const bool depends_on_count =
      desc.alg == Alg::all || desc.alg == Alg::any || desc.alg == Alg::mul;
  if (depends_on_count || desc.alg != made_for.alg || desc.skip_nan != made_for.skip_nan ||
      desc.range != made_for.range || desc.input_count() != inputs.size() || !is_simple(desc) ||
      !is_simple(made_for)) {
    return false;
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    // A larger buffer would come in fewer copies, of which a small part stays in a cache.
    const std::size_t bytes = buffer_bytes(desc.input(i));
    if (desc.input(i).type != made_for.input(i).type || bytes > inputs[i].size() ||
        bytes < inputs[i].size() / 2)
      return false;
  }
  return true;
}

}  // namespace clfold::checking
