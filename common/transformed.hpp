#pragma once

#include <functional>
#include <iterator>
#include <vector>

namespace clfold {

/// A vector of the function's result for each item, in order.
auto transformed(const auto& items, const auto& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace clfold
