#include "host/counting.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "host/tiles.hpp"
#include "host/view.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

using Code = std::uint64_t;

/// Turns an element's bits into an unsigned integer that sorts as the element does, and back.
class Codes {
 public:
  explicit Codes(Type type)
      : bits(8 * info(type).size),
        type_(type),
        kind_(info(type).kind),
        sign_(Code{1} << (bits - 1)),
        // f8_e4m3 has one NaN, and no infinity.
        largest_(type == Type::f8_e4m3 ? sign_ - 2
                                       : sign_ - (Code{1} << info(type).fraction_bits)) {}

  [[nodiscard]] bool is_nan(Code element) const {
    return kind_ == TypeRow::floating && (element & ~sign_) > largest_;
  }
  [[nodiscard]] Code code_of(Code element) const {
    if (type_ == Type::boolean) return element != 0 ? 1 : 0;
    return element ^ flipped((element & sign_) != 0);
  }
  [[nodiscard]] Code element_of(Code code) const { return code ^ flipped((code & sign_) == 0); }

  int bits;

 private:
  [[nodiscard]] Code flipped(bool negative) const {
    if (kind_ == TypeRow::unsigned_integer) return 0;
    return kind_ == TypeRow::floating && negative ? sign_ | (sign_ - 1) : sign_;
  }

  Type type_;
  TypeRow::Kind kind_;
  Code sign_;
  Code largest_;  ///< of the magnitudes that are not NaN
};

/// An element that is sought: the `rank`th of those whose codes begin with `prefix`.
struct Sought {
  std::int64_t rank = 0;
  Code prefix = 0;
};

/// One pass's counts of the next `width` bits, after each of the prefixes of `known` bits.
struct Counts {
  Counts(const Codes& its_codes, const std::vector<Sought>& sought, int its_known)
      : codes(its_codes), known(its_known) {
    for (const Sought& each : sought) prefixes.push_back(each.prefix);
    std::ranges::sort(prefixes);
    prefixes.erase(std::ranges::unique(prefixes).begin(), prefixes.end());
    width = std::min(codes.bits - known, prefixes.size() <= 32 ? 16 : 12);
    table.resize(prefixes.size() << width);
  }

  template <class Bits>
  void add(std::span<const std::byte> elements, std::span<const std::byte> mask) {
    for (std::size_t i = 0; i < elements.size() / sizeof(Bits); ++i) {
      if (!mask.empty() && mask[i] == std::byte{0}) continue;
      Bits element = 0;
      std::memcpy(&element, &elements[i * sizeof(Bits)], sizeof(Bits));
      if (codes.is_nan(element)) {
        nan = element;
        continue;
      }
      const Code head = codes.code_of(element) >> (codes.bits - known - width);
      const auto found = std::ranges::lower_bound(prefixes, head >> width);
      if (found == prefixes.end() || *found != head >> width) continue;
      ++table[static_cast<std::size_t>(found - prefixes.begin()) << width |
              (head & ((Code{1} << width) - 1))];
    }
  }

  void narrow(Sought& sought) const {
    auto bin = table.begin() +
               ((std::ranges::lower_bound(prefixes, sought.prefix) - prefixes.begin()) << width);
    if (sought.rank >= std::reduce(bin, bin + (std::ptrdiff_t{1} << width)))
      refuse("the source changed while it was being read");
    for (sought.prefix <<= width; sought.rank >= *bin; ++sought.prefix) sought.rank -= *bin++;
  }

  Codes codes;
  int known;
  int width = 0;
  std::vector<Code> prefixes;
  std::vector<std::int64_t> table;
  std::optional<Code> nan;  ///< the bits of one, if there was any
};

/// An input with the source's shape, whose axes are in the order of the source's memory.
TensorDesc in_memory_order(const ReductionDesc& desc, std::size_t input) {
  const checking::View view = checking::broadcast(desc, input);
  TensorDesc ordered{.type = desc.input(input).type, .offset = desc.input(input).offset};
  for (const std::size_t axis : Tag::of(desc.src).order) {
    ordered.shape.push_back(view.shape[axis]);
    ordered.strides.push_back(view.strides[axis]);
  }
  return ordered;
}

void count_all(Counts& counts, const ReductionDesc& desc, std::span<const std::byte> src,
               std::span<const std::byte> mask, const std::function<void(double)>& progress) {
  constexpr std::array adders{&Counts::add<std::uint8_t>, &Counts::add<std::uint16_t>,
                              &Counts::add<std::uint32_t>, &Counts::add<std::uint64_t>};
  const auto add = adders.at(static_cast<std::size_t>(std::countr_zero(size_of(desc.src.type))));
  const TensorDesc whole = in_memory_order(desc, 0);
  const Boxes boxes(whole, 1 << 22);
  std::array<std::vector<std::byte>, 2> packed;
  for (std::int64_t number = 0; number < boxes.count(); ++number) {
    TensorDesc elements = slice(whole, boxes.at(number));
    std::span<const std::byte> kept;
    if (desc.where) {
      TensorDesc part = slice(in_memory_order(desc, 1), boxes.at(number));
      kept = in_c_order(part, mask, packed[1]);
    }
    (counts.*add)(in_c_order(elements, src, packed[0]), kept);
    const double share = static_cast<double>(number + 1) / static_cast<double>(boxes.count());
    progress((counts.known + counts.width * share) / counts.codes.bits);
  }
}

/// Where a quantile lies among `count` sorted elements. This must agree with select/quantile.cl.
double place_of(double q, QuantileMethod method, std::int64_t count) {
  const double at = static_cast<double>(count - 1) * q;
  switch (method) {
    case QuantileMethod::lower: return std::floor(at);
    case QuantileMethod::higher: return std::ceil(at);
    case QuantileMethod::nearest: return std::nearbyint(at);
    default: return at;
  }
}

}  // namespace

std::vector<Neighbours> find_neighbours(const ReductionDesc& desc, std::span<const std::byte> src,
                                        std::span<const std::byte> mask,
                                        const std::function<void(double)>& progress) {
  const std::vector<double> quantiles = desc.q.value_or(0.5).values();
  std::vector<Neighbours> all(quantiles.size());
  const auto append = [&](Neighbours& to, Code element) {
    const auto bytes = std::as_bytes(std::span(&element, 1)).first(size_of(desc.src.type));
    to.elements.insert(to.elements.end(), bytes.begin(), bytes.end());
  };
  const Codes codes(desc.src.type);
  Counts counts(codes, {Sought{}}, 0);
  count_all(counts, desc, src, mask, progress);
  if (counts.nan && !desc.skip_nan) {
    for (Neighbours& each : all) append(each, *counts.nan);
    return all;
  }
  const std::int64_t count = std::reduce(counts.table.begin(), counts.table.end());
  if (count == 0) return all;

  std::vector<Sought> sought;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double at = place_of(quantiles[i], desc.method, count);
    all[i].q = at - std::floor(at);
    sought.push_back({static_cast<std::int64_t>(std::floor(at))});
    sought.push_back({static_cast<std::int64_t>(std::ceil(at))});
  }
  for (;;) {
    for (Sought& each : sought) counts.narrow(each);
    if (counts.known + counts.width == codes.bits) break;
    counts = Counts(codes, sought, counts.known + counts.width);
    count_all(counts, desc, src, mask, progress);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    append(all[i], codes.element_of(sought[2 * i].prefix));
    if (all[i].q > 0) append(all[i], codes.element_of(sought[2 * i + 1].prefix));
  }
  return all;
}

}  // namespace clfold
