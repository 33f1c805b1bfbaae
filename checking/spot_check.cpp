#include "spot_check.hpp"

#include <algorithm>

namespace clfold::checking {

SpotCheck::SpotCheck(ReductionDesc desc, std::int64_t most) : desc_(std::move(desc)) {
  constexpr std::int64_t elements_a_spot = 1 << 16;
  View kept = View::of(destination(desc_));
  for (std::size_t i = 1; i < desc_.output_count(); ++i)  // results may differ in their values
    kept = std::min(kept, View::of(destination(desc_, i)),
                    [](const View& a, const View& b) { return a.count() < b.count(); });
  const std::int64_t affordable =
      most * elements_a_spot / std::max<std::int64_t>(usual_count(desc_), 1);
  const std::int64_t count = std::min(std::clamp<std::int64_t>(affordable, 1, most), kept.count());
  for (std::int64_t i = count; i-- > 0;) {  // the last element is always one of them
    numbers_.push_back(kept.count() - 1 -
                       (kept.count() - 1) * i / std::max<std::int64_t>(count - 1, 1));
  }
}

SpotCheck::Values SpotCheck::read(const Trial& trial) const {
  Values values;
  for (const GuardedDestination& output : trial.outputs()) {
    for (const std::int64_t number : numbers_) values.push_back(output.element(number));
  }
  return values;
}

void SpotCheck::expect(const std::vector<Bytes>& inputs, const Values& trusted) {
  expected_.clear();
  for (std::size_t i = 0; i < desc_.output_count(); ++i) {
    if (has_reference(desc_.output(i).alg)) {
      const Reference reference(desc_, {inputs.begin(), inputs.end()}, i);
      for (const std::int64_t number : numbers_) expected_.push_back(reference.at(number));
      continue;
    }
    const auto own = std::span(trusted).subspan(expected_.size(), numbers_.size());
    for (const Real value : own) expected_.push_back({value, tolerance_between_orders(own)});
  }
}

std::string SpotCheck::mismatch(const Values& values) const {
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t output = at / numbers_.size();
    std::string wrong =
        describe_mismatch(desc_.output(output).alg, destination(desc_, output).type,
                          numbers_[at % numbers_.size()], values[at], expected_.at(at));
    if (!wrong.empty()) return wrong;
  }
  return "";
}

}  // namespace clfold::checking
