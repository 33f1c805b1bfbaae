// A line for each tensor of safetensors and .npz files.
#include <iostream>
#include <ranges>

#include "files/printing.hpp"
#include "progress.hpp"
#include "strings.hpp"
#include "values.hpp"

namespace clfold::cli {
namespace {

struct Line {
  Source source;
  Problem problem{};
  std::string obstacle{};            ///< why the tensor has no results
  std::optional<ErrorCode> error{};  ///< if it was not skipped, but its run failed
};

/// A list for each file. Every file is checked here, before any work.
std::vector<std::vector<Line>> plan_lines(Options options) {
  const std::vector<std::optional<Type>> types = types_of_files(options);
  std::vector<std::vector<Line>> files;
  std::optional<std::string> first_obstacle;
  bool any_usable = false;
  for (const std::string& file : options.inputs) {
    const std::optional<Type> as = types[files.size()];
    const formats::Archive archive = formats::read_archive(file, as);
    if (!archive.has_names)
      refuse("{} is a .npy file; beside it, choose among named tensors with --tensor NAME", file);
    files.emplace_back();
    for (const formats::StoredTensor& stored : archive.tensors) {
      Line& line = files.back().emplace_back(
          Line{{file, stored.name, stored.tensor, as}, {}, stored.obstacle});
      try {
        if (line.obstacle.empty()) line.problem = problem_for(options, {line.source});
      } catch (const Error& error) {
        line.obstacle = replace_all(error.what(), line.source.label() + ": ", "");
      }
      if (line.obstacle.empty()) options.warns = false;
      any_usable |= line.obstacle.empty();
      if (!first_obstacle)
        first_obstacle = fmt::format("{}: {}", line.source.label(), line.obstacle);
    }
  }
  if (!any_usable) refuse("{}", first_obstacle.value_or("the files hold no tensors"));
  return files;
}

std::size_t bytes_of(const Line& line) {
  return line.obstacle.empty() ? buffer_bytes(line.source.tensor) : 0;
}

/// A failure goes into the line.
Results reduce_line(const Engine& engine, Line& line, const formats::StoredTensor& stored,
                    const StreamOptions& options) {
  if (!line.obstacle.empty()) return {};
  try {
    std::vector<formats::NpyFile> inputs = other_inputs(line.problem);
    Results results = empty_results(line.problem.desc, {});
    inputs.insert(inputs.begin(), stored.open());
    reduce_files(engine, line.problem, inputs, results, options);
    return results;
  } catch (const Error& error) {
    line.obstacle = error.what();
    line.error = error.code();
    return {};
  }
}

void print_text_line(const Line& line, const Results& results, std::size_t name_width) {
  const TensorDesc& tensor = line.problem.desc.src;
  std::cout << fmt::format("{:{}}  ", formats::shown_name(line.source.name.value_or("")),
                           name_width);
  if (line.obstacle.empty()) {
    std::cout << fmt::format("{:4} {:14}  ", to_string(tensor.type),
                             fmt::format("{}", tensor.shape));
    print_in_line(line.problem.desc, results);
  } else {
    std::cout << (line.error ? "error: " : "skipped: ") << line.obstacle;
  }
  std::cout << '\n';
}

void print_json_line(const Line& line, const Results& results) {
  const TensorDesc& tensor = line.problem.desc.src;
  std::cout << fmt::format(R"({{"file": {}, "name": {}, )", dumped(json(line.source.file)),
                           dumped(json(line.source.name.value_or(""))));
  if (line.obstacle.empty()) {
    std::cout << fmt::format(R"("type": "{}", "shape": {}, "results": )", to_string(tensor.type),
                             tensor.shape);
    print_json(line.problem.desc, results);
  } else {
    std::cout << (line.error ? R"("error": )" : R"("skipped": )") << dumped(json(line.obstacle));
  }
  std::cout << '}';
}

}  // namespace

int run_on_each_tensor(const Options& options) {
  if (!options.output.empty())
    refuse("-o takes the results of one tensor; choose it with --tensor NAME, or use --json");
  const std::vector<std::vector<Line>> files = plan_lines(options);
  std::size_t total = 0;
  std::size_t name_width = 0;
  for (const Line& line : files | std::views::join) {
    total += bytes_of(line);
    name_width = std::max(
        name_width,
        std::min<std::size_t>(formats::shown_name(line.source.name.value_or("")).size(), 60));
  }
  const Engine engine(options.engine);
  ProgressBar bar("MiB");
  std::size_t before = 0;
  const auto progress = [&](std::size_t done, std::size_t) {
    bar(std::min(before + done, total) >> 20, total >> 20);
  };
  std::optional<Error> first_error;
  const char* separator = "[\n";
  for (const std::vector<Line>& lines : files) {
    if (lines.empty()) continue;
    const formats::Archive archive =
        formats::read_archive(lines[0].source.file, lines[0].source.as);
    if (files.size() > 1 && !options.json) std::cout << lines[0].source.file << ":\n";
    for (std::size_t i = 0; i < lines.size(); ++i) {
      Line line = lines[i];
      const Results results =
          reduce_line(engine, line, archive.tensors.at(i), {options.chunk_size, progress});
      before += bytes_of(lines[i]);
      if (line.error && !first_error)
        first_error.emplace(*line.error, line.source.label() + ": " + line.obstacle);
      bar.wipe();
      if (options.json) std::cout << std::exchange(separator, ",\n");
      options.json ? print_json_line(line, results) : print_text_line(line, results, name_width);
      progress(0, 0);
    }
  }
  bar.wipe();
  if (options.json) std::cout << "\n]\n";
  if (first_error) fail(first_error->code(), "{}", first_error->what());
  return 0;
}

}  // namespace clfold::cli
