// What a text of OpenCL C defines at file scope, as far as its tokens tell.
#pragma once

#include <map>
#include <span>

#include "text/tokens.hpp"

namespace clfold {

struct Function {
  Token name;
  std::vector<std::string_view> parameters{};  ///< the last name in each
  std::span<const Token> body{};
};

struct Outline {
  std::map<std::string_view, int> names{};  ///< with the line of each
  std::map<std::string_view, Function> functions{};
  std::multimap<std::string_view, Token> macros{};  ///< with the first token of each
};

/// The outline points into the tokens.
Outline outline_of(std::span<const Token> tokens);

}  // namespace clfold
