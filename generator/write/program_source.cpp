// A user's program, joined to the header.
#include <algorithm>
#include <span>

#include "refuse.hpp"
#include "targets/back_ends.hpp"
#include "text/tokens.hpp"
#include "write/header.hpp"

namespace clfold {
namespace {

constexpr std::size_t most_program_mib = 4;

/// Blanks each #include of the header. A cache could not tell when any other file has changed.
std::string without_includes(const std::string& text, const std::vector<Token>& tokens,
                             std::string_view file) {
  std::string result = text;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].text != "include" || tokens[i - 1].text != "#") continue;
    std::string name;
    std::size_t last = i;
    while (last + 1 < tokens.size() && tokens[last + 1].line == tokens[i].line)
      name += tokens[++last].text;
    if (name != "<clfold.h>" && name != "\"clfold.h\"") {
      refuse(
          "{}:{}: a program is one text, and can #include only <clfold.h>; put the text of {} in "
          "it",
          file, tokens[i].line, name);
    }
    for (const Token& token : std::span(tokens).subspan(i - 1, last - i + 2))
      result.replace(static_cast<std::size_t>(token.text.data() - text.data()), token.text.size(),
                     token.text.size(), ' ');
  }
  return result;
}

/// A kernel without CLFOLD_KERNEL would work on most devices, and give wrong results on Intel's.
void check_declared(const std::vector<Token>& tokens, const ProgramDesc& desc) {
  const auto use = std::ranges::find_if(
      tokens, [](const Token& token) { return token.text.starts_with("clfold_"); });
  const auto defines_it = [](const auto& macro) {
    return macro.second.find("CLFOLD_KERNEL") != std::string::npos;
  };
  if (use == tokens.end() || std::ranges::count(tokens, "CLFOLD_KERNEL", &Token::text) > 0 ||
      std::ranges::any_of(desc.defines, defines_it)) {
    return;
  }
  refuse("{}:{}: a kernel that uses {} must be declared with CLFOLD_KERNEL in place of kernel",
         desc.file, use->line, use->text);
}

std::string macros_of(const ProgramDesc& desc) {
  std::string text;
  for (const auto& [name, value] : desc.defines) {
    if (identifiers(name) != std::vector<std::string_view>{name} || name[0] <= '9') {
      refuse("a macro cannot be named '{}'; use letters, digits and _, with no digit first", name);
    }
    const std::string line = fmt::format("#define {} {}\n", name, value);
    if (value.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos ||
        tokenize(line + "next").back().in_directive) {
      refuse("the value of the macro {} must end within its line", name);
    }
    text += line;
  }
  return text;
}

std::string users_part(const ProgramDesc& desc) {
  const std::string text = plain_text(desc.source, desc.file, most_program_mib);
  const std::vector<Token> tokens = within(desc.file, [&] { return live_tokens(text); });
  check_declared(tokens, desc);
  return fmt::format("#line 1 \"defines\"\n{}#line 1 \"{}\"\n{}", macros_of(desc), shown_name(desc),
                     without_includes(text, tokens, desc.file));
}

}  // namespace

std::string shown_name(const ProgramDesc& desc) {
  std::string name = desc.file.substr(desc.file.rfind('/') + 1, 80);
  const auto is_odd = [](char c) {
    return c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?';
  };
  std::ranges::replace_if(name, is_odd, '_');
  return name.empty() ? ProgramDesc().file : name;
}

ProgramDesc without_folder(ProgramDesc desc) {
  desc.file = shown_name(desc);
  return desc;
}

std::string generate(const ProgramDesc& desc, const Target& target) {
  const std::string rest = users_part(desc);
  // The two parts are rewritten together, and once.
  return for_compiler(header(as_plain_opencl(target), desc.header) + rest, target);
}

}  // namespace clfold
