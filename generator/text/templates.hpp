// The embedded .cl files, and how a source is put together from them.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// The text of a file, by its path under templates/.
std::string_view template_text(std::string_view path);

bool has_template(std::string_view path);

/// A file-scope function, typedef or macro, with the comment above it and the blank line below.
struct Definition {
  std::string_view name;  ///< empty for a comment that stands alone
  std::string_view text;
  int line = 0;
};

/// Templates start each definition on a line of its own.
std::vector<Definition> split_definitions(std::string_view text);

/// Whether a template other than an operator's has this identifier.
bool templates_use(std::string_view name);

/// Replaces `placeholder` where it is an identifier, or its first or last word: how a file is
/// instantiated for an operator.
std::string instantiate(std::string_view text, std::string_view name,
                        std::string_view placeholder = "NAME");

/// Puts `qualifier` before each function that the text defines.
std::string qualify_functions(std::string_view text, std::string_view qualifier);

using Names = std::set<std::string, std::less<>>;

struct Section {
  std::string file;  ///< for #line; empty for generated text
  std::string text;
  bool in_full = false;  ///< keeps definitions that nothing uses
  Names omit{};          ///< definitions to leave out
  Names verbatim{};      ///< if any, the text is a user's, which defines these and is not split
};

/// The names that the sections define.
Names defined_names(std::span<const Section> sections);

/// Puts `prefix` before each name that the sections define, except those to `keep`. It is how a
/// kernel comes to hold several copies of a file.
void prefix_names(std::span<Section> sections, std::string_view prefix, const Names& keep = {});

/// Joins sections, with their constants folded, and without the definitions that nothing after them
/// then uses. Where a name is defined twice the first definition stands, which is how a back end or
/// an operator overrides a general form.
std::string assemble(const std::vector<Section>& sections);

}  // namespace clfold
