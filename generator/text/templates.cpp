#include "text/templates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <utility>

#include "text/constants.hpp"
#include "text/tokens.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

/// A file-scope function, typedef or macro, with the comment above it and the blank line below.
struct Definition {
  std::string_view name;  ///< empty for a comment that stands alone
  std::string_view text;
  int line = 0;
};

std::string_view defined_name(std::string_view code) {
  if (code.starts_with("#define")) return identifiers(code).at(1);
  if (code.starts_with("struct") || code.starts_with("constexpr"))
    return identifiers(code.substr(0, code.find_first_of("{="))).back();
  if (code.starts_with("template")) {  // the name stands before the first ( or = after the head
    code.remove_prefix(std::min(code.find("> "), code.find(">\n")));
    code.remove_prefix(code.starts_with("> = 0>") ? 5 : 0);
    return identifiers(code.substr(0, code.find_first_of("(="))).back();
  }
  if (code.starts_with("typedef char")) return identifiers(code).at(2);  // it may be an array
  if (code.starts_with("typedef")) return identifiers(code).back();
  return identifiers(
             code.substr(0, code.find('(', code.starts_with("kernel") ? code.find("void") : 0)))
      .back();
}

template <class Rename>
std::string rename(std::string_view text, Rename new_name) {
  std::string result;
  const char* copied = text.data();
  for (const std::string_view name : identifiers(text)) {
    result.append(copied, name.data()).append(new_name(name));
    copied = name.data() + name.size();
  }
  return result.append(copied, text.data() + text.size());
}

using Definitions = std::vector<Definition>;

void drop_overridden(const std::vector<Section>& sections, std::vector<Definitions>& all) {
  std::set<std::string_view> defined;
  for (std::size_t s = 0; s < all.size(); ++s) {
    std::erase_if(all[s], [&](const Definition& definition) {
      if (definition.name.empty()) return false;
      return sections[s].omit.contains(definition.name) || !defined.insert(definition.name).second;
    });
  }
}

/// Goes backwards, since C defines a name before its uses. A macro may be used before the names in
/// its body are defined, but templates do not do that. What stays is folded before its names count
/// as used, and `folded` keeps the new texts.
void drop_unused(const std::vector<Section>& sections, std::vector<Definitions>& all,
                 std::deque<std::string>& folded) {
  Constants constants;
  for (const Definition& definition : std::views::join(all)) {
    if (!definition.name.empty()) add_constant(definition.text, constants);
  }
  std::set<std::string_view> used;
  for (std::size_t s = all.size(); s-- > 0;) {
    Definitions kept;
    for (Definition definition : std::views::reverse(all[s])) {
      const bool needed = definition.name.empty() ? !kept.empty() : used.contains(definition.name);
      if (!needed && !sections[s].in_full) continue;
      if (!definition.name.empty()) {
        std::string text = fold_constants(std::string(definition.text), constants);
        if (text != definition.text) definition.text = folded.emplace_back(std::move(text));
      }
      kept.insert(kept.begin(), definition);
      for (const std::string_view name : identifiers(definition.text)) used.insert(name);
    }
    all[s] = std::move(kept);
  }
}

const std::map<std::string_view, std::string_view>& template_files() {
  static const std::map<std::string_view, std::string_view> files{
#include "embedded_templates.inc"
  };
  return files;
}

/// Templates start each definition on a line of its own.
Definitions split_definitions(std::string_view text) {
  Definitions definitions;
  std::size_t start = 0;
  std::size_t code = std::string_view::npos;
  int first_line = 1;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    std::string_view line = text.substr(at, end - at);
    line = line.substr(0, line.find("//"));
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (!line.empty()) code = std::min(code, at);
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    at = std::min(end + 1, text.size());

    const bool blank_follows = text.substr(at).starts_with('\n');
    const bool has_code = code != std::string_view::npos;
    const bool closes = line.starts_with("#define") || line.ends_with(';') || line.ends_with('}') ||
                        line.ends_with("})");
    if (has_code ? depth > 0 || !closes : !blank_follows) continue;
    if (blank_follows) ++at;
    const std::string_view whole = text.substr(start, at - start);
    definitions.push_back(
        {has_code ? defined_name(text.substr(code, at - code)) : "", whole, first_line});
    first_line += static_cast<int>(std::ranges::count(whole, '\n'));
    start = at;
    code = std::string_view::npos;
  }
  return definitions;
}

Definitions definitions_of(const Section& section) {
  return section.verbatim.empty() ? split_definitions(section.text)
                                  : Definitions{{"", section.text, 1}};
}

}  // namespace

std::string_view template_text(std::string_view path) { return template_files().at(path); }

bool has_template(std::string_view path) { return template_files().contains(path); }

bool templates_use(std::string_view name) {
  static const Names used = [] {
    Names all;
    for (const auto& [path, text] : template_files()) {
      if (path.starts_with("operators/") || path.starts_with("cuda/")) continue;
      for (const std::string_view each : identifiers(text)) all.emplace(each);
    }
    return all;
  }();
  return used.contains(name);
}

std::vector<std::string_view> definitions_used(std::string_view library, std::string_view code) {
  const std::vector<std::string_view> names = identifiers(code);
  std::set<std::string_view> used(names.begin(), names.end());
  std::vector<std::string_view> texts;
  const Definitions all = split_definitions(library);
  for (const Definition& definition : std::views::reverse(all)) {
    if (!used.contains(definition.name)) continue;
    texts.insert(texts.begin(), definition.text);
    for (const std::string_view name : identifiers(definition.text)) used.insert(name);
  }
  return texts;
}

std::string instantiate(std::string_view text, std::string_view name,
                        std::string_view placeholder) {
  const std::size_t size = placeholder.size();
  return rename(text, [&](std::string_view old) {
    if (old.starts_with(placeholder) && (old.size() == size || old[size] == '_'))
      return fmt::format("{}{}", name, old.substr(size));
    if (old.ends_with(placeholder) && old[old.size() - size - 1] == '_')
      return fmt::format("{}{}", old.substr(0, old.size() - size), name);
    return std::string(old);
  });
}

std::string prefix_calls(std::string_view text, std::string_view prefix,
                         std::initializer_list<std::string_view> names) {
  return rename(text, [&](std::string_view old) {
    const std::size_t end = static_cast<std::size_t>(old.data() - text.data()) + old.size();
    const std::size_t next = text.find_first_not_of(" \t\n", end);
    const bool called = next != std::string_view::npos && text[next] == '(';
    return fmt::format("{}{}", called && is_among(old, names) ? prefix : "", old);
  });
}

std::string qualify_functions(std::string_view text, std::string_view qualifier) {
  std::string result;
  for (const Definition& definition : split_definitions(text)) {
    std::string_view code = definition.text;
    while (code.starts_with("//") || code.starts_with('\n'))
      code.remove_prefix(code.find('\n') + 1);
    const bool function = !code.empty() && !code.starts_with('#') && !code.starts_with("typedef");
    result.append(definition.text.data(), code.data())
        .append(function ? qualifier : "")
        .append(code);
  }
  return result;
}

void prefix_names(std::span<Section> sections, std::string_view prefix, const NameFilter& filter) {
  Names defined;
  for (const Section& section : sections) {
    defined.insert(section.verbatim.begin(), section.verbatim.end());
    for (const Definition& definition : definitions_of(section)) defined.emplace(definition.name);
  }
  const auto renamed = [&](std::string_view old) {
    return fmt::format("{}{}", defined.contains(old) && (!filter || filter(old)) ? prefix : "",
                       old);
  };
  for (Section& section : sections) {
    section.text = rename(section.text, renamed);
    for (Names* names : {&section.omit, &section.verbatim}) {
      for (const std::string& old : std::exchange(*names, {})) names->insert(renamed(old));
    }
  }
}

std::string assemble(const std::vector<Section>& sections) {
  std::vector<Definitions> all = transformed(sections, definitions_of);
  drop_overridden(sections, all);
  std::deque<std::string> folded;
  drop_unused(sections, all, folded);

  std::string source;
  for (std::size_t s = 0; s < all.size(); ++s) {
    int next_line = 0;  // that a compiler would count, with no #line
    for (const Definition& definition : all[s]) {
      const bool apart = next_line == 0 || definition.text.starts_with("//");
      if (apart && !source.empty() && !source.ends_with("\n\n")) source += '\n';
      if (definition.line != next_line && !sections[s].file.empty()) {
        source += fmt::format("#line {} \"{}\"\n", definition.line, sections[s].file);
      }
      source += definition.text;
      next_line = definition.line + static_cast<int>(std::ranges::count(definition.text, '\n'));
    }
  }
  return source;
}

}  // namespace clfold
