// The embedded .cl files, and how a source is put together from them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// The text of a file, by its path under templates/.
std::string_view template_text(std::string_view path);

/// A file-scope function, typedef or macro, with the comment above it and the blank line below.
struct Definition {
  std::string_view name;  ///< empty for a comment that stands alone
  std::string_view text;
  int line = 0;
};

/// Templates start each definition on a line of its own.
std::vector<Definition> split_definitions(std::string_view text);

/// The identifiers outside comments, in order.
std::vector<std::string_view> identifiers(std::string_view text);

/// Replaces NAME at the start of identifiers: how a file is instantiated for an operator.
std::string instantiate(std::string_view text, std::string_view name);

/// Puts `prefix` before each name that the text defines.
std::string prefix_names(std::string_view text, std::string_view prefix);

struct Section {
  std::string file;  ///< for #line; empty for generated text
  std::string text;
  bool whole = false;       ///< keeps definitions that nothing uses
  std::string_view omit{};  ///< a definition to leave out
};

/// Joins sections, without the definitions that nothing after them uses. Where a name is defined
/// twice the first one stands, which is how a back end or an operator overrides a general form.
std::string assemble(const std::vector<Section>& sections);

}  // namespace clfold
