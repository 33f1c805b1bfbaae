#include "kernels/recipe.hpp"

#include <iomanip>
#include <regex>
#include <sstream>

#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "record.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"
#include "worker_calls.hpp"
#include "write/header.hpp"

namespace clfold {
namespace {

/// A kernel with just this output, in which the operator's text stands as it was written.
std::string as_written(KernelConfig config, const KeyOutput& output, const Target& target) {
  config.outputs = {output};
  config.secondary_alg = plain_merge(config);
  if (!OperatorFile::of(output.alg).uses_power) config.power = Power::none;
  return generate(config, as_plain_opencl(target));
}

/// NVIDIA's log ignores #line, and counts the lines of all of "<kernel>".
std::string follow_line_directives(std::string_view log, const std::string& source) {
  std::vector<std::string> places{""};
  std::string file = "<kernel>";
  int next = 1;
  std::istringstream code(source);
  for (std::string line; std::getline(code, line);) {
    places.push_back(fmt::format("{}:{}", file, next++));
    if (line.starts_with("#line ")) std::istringstream(line.substr(6)) >> next >> std::quoted(file);
  }
  // NVRTC follows #line, but writes a place as file(line).
  std::string text =
      std::regex_replace(std::string(log), std::regex(R"(\((\d+)\): (error|note))"), ":$1: $2");
  constexpr std::string_view mark = "<kernel>:";
  for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
    char* end = nullptr;
    const std::size_t line = std::strtoul(&text[at + mark.size()], &end, 10);
    if (line > 0 && line < places.size())
      text.replace(at, static_cast<std::size_t>(end - &text[at]), places[line]);
  }
  return text;
}

/// A source names a user's file without its folder, so this puts the full path back into the log.
std::string with_real_path(std::string_view log, const std::string& name, const std::string& path) {
  const std::string place = name + ':';
  std::istringstream lines{std::string(log)};
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(place);
    if (at == 0 || (at != std::string::npos && line[at - 1] == ' '))
      line.replace(at, name.size(), path);
    text += '\n' + line;
  }
  return text;
}

/// Keeps the first errors (three lines each), which are in the operator's file and cause the rest.
std::string_view leading_errors(std::string_view errors, const OperatorFile& file) {
  std::size_t end = 0;
  while (errors.substr(end).starts_with(file.name + ".cl:")) {
    for (int line = 0; line < 3; ++line)
      end = std::min(errors.find('\n', end), errors.size() - 1) + 1;
  }
  return end > 0 ? errors.substr(0, end) : errors;
}

[[noreturn]] void blame_file(const OperatorFile& file, std::string_view log) {
  std::string message = fmt::format("{} does not compile:{}", file.file,
                                    with_real_path(log, file.name + ".cl", file.file));
  if (log.find(file.name + ".cl:") == std::string_view::npos) {
    message += fmt::format("\nIt must define a {}_state of at most {} bytes, and:", file.name,
                           most_own_state_bytes);
    for (const char* function : {"identity", "map", "combine", "finish"}) {
      message += "\n  " + file.signature(function, file.inputs);
    }
    if (file.absorbs) message += "\n  " + file.signature("absorb", file.inputs);
  }
  refuse("{}", message);
}

void check_signatures(const KernelConfig& config, const Target& target) {
  for (const KeyOutput& output : config.outputs) {
    if (output.alg.built_in()) continue;
    const OperatorFile& file = OperatorFile::of(output.alg);
    const std::string losses =
        find_mistakes(as_written(config, output, target), target, file.name).value_or("");
    if (!losses.empty())
      refuse("{} would lose values:{}", file.file,
             with_real_path(losses, file.name + ".cl", file.file));
  }
}

/// Each expression of a map is one line, in a function that clfold writes around it.
void blame_map(const KeyOutput& output, std::string_view log) {
  std::istringstream lines{std::string(log)};
  const std::regex error(fmt::format(R"({}:\d+:(?:\d+:)? *(?:error: *)?(.*))", map_file));
  std::smatch found;
  for (std::string line; !output.alg.map().empty() && std::getline(lines, line);) {
    if (std::regex_search(line, found, error) && line.find("warning") == std::string::npos)
      refuse("the map '{}' does not compile: {}", output.alg.map(), found.str(1));
  }
}

void blame_operators(const KernelConfig& config, const Target& target, std::string_view log) {
  for (const KeyOutput& output : config.outputs) {
    if (output.alg.built_in() && output.alg.map().empty()) continue;
    const OperatorFile& file = OperatorFile::of(output.alg);
    const std::string errors =
        find_mistakes(as_written(config, output, target), target).value_or("");
    blame_map(output, errors);
    if (!errors.empty() && !output.alg.built_in()) blame_file(file, leading_errors(errors, file));
  }
  const std::string placed = follow_line_directives(log, generate(config, target));
  for (const KeyOutput& output : config.outputs) {
    const OperatorFile& file = OperatorFile::of(output.alg);
    blame_map(output, placed);
    if (output.alg.built_in() || placed.find(file.name + ".cl:") == std::string::npos) continue;
    if (config.outputs.size() == 1) blame_file(file, placed);
    blame_file(file, fmt::format("{}\nIn a fused kernel its file-scope names get a prefix, so "
                                 "write each out in full, starting with {}_",
                                 placed, file.name));
  }
}

}  // namespace

Recipe::Recipe(const KernelConfig& config)
    : name(fmt::format("{}_{}_{}", config.outputs.front().alg.name(),
                       to_string(config.src_types.front()), to_string(config.schedule))),
      label((std::ostringstream() << source_key(config)).str()),
      write([=](const Target& target) { return generate(config, target); }),
      check(std::bind_front(check_signatures, config)),
      blame(std::bind_front(blame_operators, config)) {}

Recipe::Recipe(const ProgramDesc& desc)
    : name("program_" + std::filesystem::path(shown_name(desc)).stem().string()),
      label("program=" + shown_name(desc)),
      write([=](const Target& target) { return generate(desc, target); }),
      blame([=](const Target& target, std::string_view log) {
        const std::string placed = follow_line_directives(log, generate(desc, target));
        refuse("{} does not compile:{}", desc.file,
               with_real_path(placed, shown_name(desc), desc.file));
      }) {
  for (char& c : name) c = std::isalnum(c) != 0 ? c : '_';
}

std::string Recipe::file_stem(const std::string& source) const {
  return fmt::format("{}_{}", name, digest(source).substr(0, 8));
}

}  // namespace clfold
