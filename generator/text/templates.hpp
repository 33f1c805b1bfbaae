// The embedded .cl files, and how a source is put together from them.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfold {

/// The text of a file, by its path under templates/.
std::string_view template_text(std::string_view path);

bool has_template(std::string_view path);

/// Whether a template other than an operator's has this identifier.
bool templates_use(std::string_view name);

/// The definitions of a C++ `library`, overloads and all, that the code needs.
std::vector<std::string_view> definitions_used(std::string_view library, std::string_view code);

/// Replaces `placeholder` where it is an identifier, or its first or last word: how a file is
/// instantiated for an operator.
std::string instantiate(std::string_view text, std::string_view name,
                        std::string_view placeholder = "NAME");

/// Puts `prefix` before each call of a function with one of these names.
std::string prefix_calls(std::string_view text, std::string_view prefix,
                         std::initializer_list<std::string_view> names);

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

using NameFilter = std::function<bool(std::string_view)>;

/// Puts `prefix` before each name that the sections define and that the filter accepts, if there is
/// a filter. This is how a kernel comes to hold several copies of a file.
void prefix_names(std::span<Section> sections, std::string_view prefix,
                  const NameFilter& filter = {});

/// Joins sections, with their constants folded, and without the definitions that nothing after them
/// then uses. Where a name is defined twice the first definition stands, which is how a back end or
/// an operator overrides a general form.
std::string assemble(const std::vector<Section>& sections);

}  // namespace clfold
