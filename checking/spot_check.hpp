// Checks a few elements of each destination, where checking all would take too long.
#pragma once

#include "trial.hpp"

namespace clfold::checking {

class CLFOLD_API SpotCheck {
 public:
  using Values = std::vector<Real>;

  /// Spreads up to `most` spots over each destination, and fewer if each folds many elements.
  SpotCheck(ReductionDesc desc, std::int64_t most);

  /// Waits, and returns what the trial has at the spots.
  [[nodiscard]] Values read(const Trial& trial) const;

  /// Works out the right values. For a user's operator, it takes the `trusted` values as right.
  void expect(const std::vector<Bytes>& inputs, const Values& trusted);

  /// After expect(): describes a wrong value, or returns an empty string.
  [[nodiscard]] std::string mismatch(const Values& values) const;

 private:
  ReductionDesc desc_;
  std::vector<std::int64_t> numbers_;
  std::vector<Expected> expected_;  ///< for each output, at each number
};

}  // namespace clfold::checking
