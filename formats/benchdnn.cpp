#include "benchdnn.hpp"

#include <algorithm>
#include <array>
#include <clfold/plan.hpp>
#include <sstream>

#include "files.hpp"
#include "strings.hpp"
#include "transformed.hpp"
#include "values.hpp"

namespace clfold::formats {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

constexpr std::size_t most_problems = 1 << 20;
constexpr std::size_t most_batch_bytes = 16 << 20;

struct Knob {
  std::string_view name;
  std::string_view key;  ///< of a problem; empty if it changes none
  std::string_view by_default;
  std::string_view other{};  ///< for a knob with no key, the only other value that it may have
};

/// Among the problems of a line, the first knob varies slowest.
constexpr std::array<Knob, 12> knobs{{
    {"sdt", "src_type", "f32"},
    {"ddt", "dst_type", "f32"},
    {"stag", "src_layout", "abx"},
    {"dtag", "dst_layout", "any"},
    {"attr-post-ops", "post_ops", ""},
    {"alg", "alg", "sum"},
    {"p", "p", "1"},
    {"eps", "eps", "0"},
    {"attr-deterministic", "order", "false"},
    // These change no problem: `verify` tries both kinds of workspace, any tag is accepted, and no
    // result is rounded early.
    {"attr-scratchpad", "", "library", "user"},
    {"allow-enum-tags-only", "", "1", "0"},
    {"attr-fpmath", "", "strict", "strict"},
}};

struct Word {
  std::string text;
  int line;  ///< where it ends
};

/// A backslash, at a word's end or alone after it, joins that word to the next.
std::vector<Word> words_of(std::string_view text, const fs::path& path) {
  std::vector<Word> words;
  bool joins = false;
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    std::istringstream parts{std::string(text.substr(at, end - at))};
    at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    for (std::string part; parts >> part && part[0] != '#';) {
      if (words.empty() || (!joins && part != "\\")) words.emplace_back();
      joins = part.ends_with('\\');
      words.back().text.append(part, 0, part.size() - (joins ? 1 : 0));
      words.back().line = line;
    }
  }
  if (joins) refuse("{}:{}: nothing follows the backslash", path.string(), words.back().line);
  return words;
}

/// Rewrites benchdnn's post-ops as clfold's. In benchdnn a missing constant is 0, a constant that
/// the function lacks has no effect, and the forms for training compute the same functions.
std::string spelled_out(const std::string& post_ops) {
  Texts all = split(post_ops, '+');
  for (std::string& each : all) {
    Texts parts = split(each, ':');
    parts[0] = lower_case(parts[0]);
    for (const std::string_view prefix : {"eltwise_", "binary_"}) {
      if (parts[0].starts_with(prefix)) parts[0].erase(0, prefix.size());
    }
    for (const std::string_view suffix : {"_dst", "_v2"}) {
      if (parts[0].ends_with(suffix)) parts[0].resize(parts[0].size() - suffix.size());
    }
    const bool has_two =
        parts[0] == "linear" || parts[0] == "clip" || parts[0] == "pow" || parts[0] == "hardswish";
    if (has_two && parts.size() < 3) parts.resize(3, "0");
    const bool has_none = parts[0] == "round" || parts[0] == "sqrt" || parts[0] == "abs" ||
                          parts[0] == "exp" || parts[0] == "log";
    if (has_none && parts.size() > 1) parts[1] = "0";
    if ((has_none || parts[0] == "relu") && parts.size() > 2) parts[2] = "0";
    each = fmt::format("{}", fmt::join(parts, ":"));
  }
  return fmt::format("{}", fmt::join(all, "+"));
}

/// An algorithm may have the prefix of oneDNN's enum, and a number the suffix of C's float.
std::string plain_value(const Knob& knob, const std::string& value) {
  if (value.empty()) return std::string(knob.by_default);
  if (knob.key == "alg" && lower_case(value).starts_with("reduction_"))
    return value.substr(value.find('_') + 1);
  if ((knob.key == "p" || knob.key == "eps") && value.ends_with('f') && !value.ends_with("inf"))
    return value.substr(0, value.size() - 1);
  return value;
}

/// Refuses a value that suits no problem of any rank, so that its own line is blamed.
void try_value(const Knob& knob, const std::string& value) {
  if (knob.key == "p" || knob.key == "eps") {
    if (double number = 0; !value.empty() && (std::istringstream(value) >> number).eof()) return;
    refuse("--{}={} is not a number", knob.name, value);
  }
  Texts parts = knob.key == "post_ops" ? split(spelled_out(value), '+') : Texts{value};
  // A sum may name the destination's type, which is not known yet.
  std::erase_if(parts, [](const std::string& part) { return part.starts_with("sum:"); });
  const std::string text = fmt::format("{}", fmt::join(parts, "+"));
  std::optional<Error> refusal;
  for (const std::size_t rank : {4U, 1U, 2U, 3U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, 12U}) {
    json object{{"alg", "sum"}, {"shape", std::vector(rank, 1)}, {"keepdims", true}};
    object[knob.key] = text;
    try {
      parse_problems(dumped(object));
      return;
    } catch (const Error& error) {
      refusal = refusal.value_or(error);
    }
  }
  throw Error(*refusal);
}

class BatchReader {
 public:
  explicit BatchReader(const ProblemKeys& overrides) : overrides_(overrides) { reset(); }

  void read(const fs::path& path) {
    const MappedFile file = within(path.string(), [&] { return MappedFile(path); });
    bytes_ += file.bytes().size() + 1;
    if (bytes_ > most_batch_bytes * 4 || file.bytes().size() > most_batch_bytes)
      refuse("{}: the limit is 16 MiB for a batch file, and 64 MiB with all that it includes",
             path.string());
    if (std::ranges::count(open_, fs::canonical(path)) > 0)
      refuse("{} includes itself", path.string());
    if (file.text().find('\0') != std::string_view::npos)
      refuse("{} is no plain text; save it as UTF-8", path.string());
    open_.push_back(fs::canonical(path));
    const std::string_view text =
        file.text().substr(file.text().starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (const Word& word : words_of(text, path))
      within(fmt::format("{}:{}", path.string(), word.line),
             [&] { take(word.text, path.parent_path()); });
    open_.pop_back();
  }

  std::vector<Problem> problems;

 private:
  void reset() {
    for (std::size_t k = 0; k < knobs.size(); ++k) values_[k] = {std::string(knobs[k].by_default)};
  }

  void take(const std::string& word, const fs::path& folder) {
    if (!word.starts_with("--")) return add_problems(word);
    if (word == "--reset") return reset();
    if (word == "--reduction") return;
    const std::size_t equals = std::min(word.find('='), word.size());
    const std::string name = word.substr(2, equals - 2);
    const auto* knob = std::ranges::find(knobs, name, &Knob::name);
    if (knob == knobs.end() && name != "batch") {
      refuse("clfold cannot honour --{}; it takes --reset, --batch, --{}", name.substr(0, 80),
             fmt::join(transformed(knobs, &Knob::name), ", --"));
    }
    if (equals == word.size()) refuse("--{} needs = and a value", name);
    const std::string value = word.substr(equals + 1);
    if (name == "batch")
      return read(fs::exists(folder / value) || !fs::exists(value) ? folder / value
                                                                   : fs::path(value));
    set(*knob, split(value, ','));
  }

  void set(const Knob& knob, Texts values) {
    for (std::string& value : values) {
      value = plain_value(knob, value);
      const std::string digit = value == "true" ? "1" : (value == "false" ? "0" : value);
      if (knob.key.empty() && digit != knob.by_default && digit != knob.other)
        refuse("clfold cannot honour --{}={}", knob.name, value);
      if (knob.key == "order" && digit != "0" && digit != "1")
        refuse("{} is neither true nor false", value);
      if (knob.key == "order") value = digit == "1" ? "true" : "false";
      if (!knob.key.empty() && knob.key != "order" && value != knob.by_default)
        try_value(knob, value);
    }
    values_.at(static_cast<std::size_t>(&knob - knobs.data())) = std::move(values);
  }

  /// For a word such as 8x16x7x7:8x16x1x1_n"name".
  void add_problems(const std::string& word) {
    const std::size_t end = std::min(word.find("_n"), word.size());
    const Texts shapes = split(std::string_view(word).substr(0, end), ':');
    if (shapes.size() != 2 || word.find_first_not_of("0123456789x:") < end)
      refuse("'{}' is neither an option nor a problem such as 8x16x7:8x1x7", word.substr(0, 80));
    std::string name = word.substr(std::min(end + 2, word.size()));
    std::erase(name, '"');
    Texts kept = split(shapes[1], 'x');
    kept.resize(std::max(kept.size(), split(shapes[0], 'x').size()), "1");
    std::size_t count = 1;
    for (const Texts& values : values_) {
      count *= values.size();
      if (count + problems.size() > most_problems) refuse("there are over 2^20 problems");
    }
    for (std::size_t i = 0; i < count; ++i)
      add_problem(i, {{"shape", shapes[0]}, {"dst_shape", kept}}, word.substr(0, end), name);
  }

  void add_problem(std::size_t number, json object, std::string options, const std::string& name) {
    for (std::size_t k = knobs.size(); k-- > 0; number /= values_[k].size()) {
      const std::string& value = values_[k][number % values_[k].size()];
      if (value != knobs[k].by_default)
        options = fmt::format("--{}={} {}", knobs[k].name, value, options);
      if (!knobs[k].key.empty() && !value.empty()) object[knobs[k].key] = value;
    }
    for (const auto& [key, value] : overrides_) options += fmt::format(" with {} {}", key, value);
    object["name"] = name.empty() ? options : fmt::format("{} {}", options, name);
    object["order"] = object["order"] == "true" ? "deterministic" : "any";
    if (object.contains("post_ops")) object["post_ops"] = spelled_out(object["post_ops"]);
    // Recorded problems have a p of 0 where they need none.
    const auto alg = overrides_.find("alg");
    const std::string algs =
        lower_case(alg != overrides_.end() ? alg->second : object["alg"].get<std::string>());
    if (algs.find("norm") == std::string::npos) object["p"] = object["eps"] = nullptr;
    within(options, [&] {
      problems.push_back(parse_problems(dumped(object), overrides_).front());
      plan(problems.back().desc, Target());  // which refuses layouts that do not go together
    });
  }

  const ProblemKeys& overrides_;
  std::array<Texts, knobs.size()> values_;
  std::vector<fs::path> open_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<Problem> read_benchdnn(const fs::path& path, const ProblemKeys& overrides) {
  BatchReader reader(overrides);
  reader.read(path);
  if (reader.problems.empty()) refuse("{} lists no problem", path.string());
  return std::move(reader.problems);
}

}  // namespace clfold::formats
