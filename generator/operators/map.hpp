// The expressions that Operator::over puts in place of an operator's inputs.
#pragma once

#include <clfold/operator.hpp>
#include <optional>
#include <set>

namespace clfold {

struct detail::OperatorMap {
  struct Expression {
    std::string text;
    std::map<std::string, std::size_t> inputs{};  ///< that it names, with their numbers
    std::set<std::string> params{};

    /// The input, if the expression is nothing but its name.
    [[nodiscard]] std::optional<std::size_t> choice() const;
  };

  /// Refuses what is plainly no list of expressions. A compiler finds the rest.
  explicit OperatorMap(std::string_view given);

  /// Null if the operator has none.
  static const OperatorMap* of(const Operator& op) { return op.map_.get(); }
  static Operator without(Operator op) {
    op.map_ = nullptr;
    return op;
  }

  std::string text;  ///< on one line
  std::vector<Expression> expressions;
  std::size_t inputs = 1;  ///< one more than the highest that it names
  std::set<std::string> params;
};

using detail::OperatorMap;

/// The operator of a reduction with so many `sources`, with a map that has a constant for each
/// optional input that is not given.
Operator with_all_inputs(const Operator& op, std::size_t sources);

/// How many of the first sources the operator's `map` can see.
std::size_t folded_sources(const Operator& op);

/// The name of the file in which errors place a map.
inline constexpr std::string_view map_file = "the map";

}  // namespace clfold
