// Each enum has one table, whose rows are in the enum's order and have a `name`.
#pragma once

#include "refuse.hpp"
#include "strings.hpp"

namespace clfold {

struct NameRow {
  std::string_view name;
  std::string_view aliases{};
};

template <class Table, class Enum>
const auto& row_of(const Table& table, Enum value, std::string_view what) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= table.size()) refuse("{} {} is no value of its enum", what, static_cast<int>(value));
  return table[index];
}

template <class Enum, class Table>
std::vector<Enum> values_of(const Table& table) {
  std::vector<Enum> values(table.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

/// Finds a row by its name, or by one of its space-separated `aliases`, in any letter case.
template <class Enum, class Table>
Enum parse_row(const Table& table, std::string_view text, std::string_view what) {
  const std::string wanted = lower_case(text);
  std::vector<std::string_view> names;
  for (const auto& row : table) {
    bool found = row.name == wanted;
    if constexpr (requires { row.aliases; }) {
      found = found || (!wanted.empty() && std::ranges::count(split(row.aliases, ' '), wanted) > 0);
    }
    if (found) return static_cast<Enum>(names.size());
    names.push_back(row.name);
  }
  refuse("{} '{}' is unknown; use one of: {}", what, text, fmt::join(names, ", "));
}

}  // namespace clfold
