// `run`, which reduces the tensors of files.
#include <algorithm>
#include <iostream>

#include "files/printing.hpp"
#include "files/shards.hpp"
#include "progress.hpp"
#include "refuse.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

/// A name for each result, or none if the results are to be printed.
std::vector<std::string> output_files(const std::string& text, std::size_t count) {
  if (text.empty()) return {};
  // A single file's name may have commas in it.
  std::vector<std::string> names = count == 1 ? std::vector{text} : comma_list(text);
  if (names.size() != count || std::ranges::count(names, "") > 0) {
    refuse("-o {} must name {} different files, one for each operator, with commas between", text,
           count);
  }
  return names;
}

void save(const ReductionDesc& desc, const Results& results,
          const std::vector<std::string>& names) {
  NewFiles saved;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const TensorDesc dst = stored_result(desc, i);
    const std::string header = formats::npy_header(dst.type, dst.shape);
    saved.add(names[i], {std::as_bytes(std::span(header)), results[i]});
  }
  saved.commit();
}

}  // namespace

int run(const Options& options) {
  if (options.tensors.empty() && !options.concat &&
      formats::read_archive(options.inputs[0], types_of_files(options)[0]).has_names)
    return run_on_each_tensor(options);
  if (options.concat && options.tensors.size() > 1)
    refuse("--concat joins one tensor; give --tensor once");
  const std::vector<Source> sources = find_sources(options);
  const Problem problem =
      problem_for(options, options.concat ? std::vector{joined(sources)} : sources);
  std::vector<formats::NpyFile> inputs = other_inputs(problem);
  const std::vector<std::string> names = output_files(options.output, problem.desc.output_count());
  check_outputs(names, options, {problem});
  Results results = empty_results(problem.desc, names);

  const Engine engine(options.engine);
  ProgressBar bar("MiB");
  const StreamOptions streaming{options.chunk_size, [&](std::size_t done, std::size_t total) {
                                  bar(done >> 20, total >> 20);
                                }};
  if (options.concat) {
    reduce_shards(engine, problem, sources, inputs, results, streaming);
  } else {
    const std::vector files = transformed(sources, &Source::open);
    inputs.insert(inputs.begin(), files.begin(), files.end());
    reduce_files(engine, problem, inputs, results, streaming);
  }
  save(problem.desc, results, names);
  if (options.json) {
    print_json(problem.desc, results);
    std::cout << '\n';
  } else if (names.empty()) {
    print_results(problem.desc, results);
  }
  return 0;
}

}  // namespace clfold::cli
