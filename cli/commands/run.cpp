// `run`, which reduces .npy files.
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "host/reference.hpp"
#include "progress.hpp"
#include "refuse.hpp"
#include "sources.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

/// Adds the files of the mask, of the lists and of the post-ops' tensors, which follow the sources.
void add_other_inputs(const Problem& problem, std::vector<formats::NpyFile>& files) {
  std::vector<std::string_view> lists = checking::list_names(problem.desc);
  if (problem.desc.where) lists.insert(lists.begin(), "where");
  for (std::size_t list = 0, count = call_inputs(problem.desc).size(); files.size() < count;
       ++list) {
    const auto file = problem.files.find(files.size());
    if (file == problem.files.end() && list < lists.size())
      refuse("--{} needs a .npy file of its values", lists[list]);
    if (file == problem.files.end())
      refuse("a post-op needs a file of its tensor, as in add:bias.npy");
    files.push_back(formats::read_npy(file->second));
  }
}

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

/// Prints the elements at `at` as nested lists, with a line for each innermost list. If they are
/// `abridged`, a long axis shows only its first and last three, as in NumPy.
void print(const TensorDesc& tensor, std::size_t axis, std::span<const std::byte> at,
           bool abridged) {
  if (axis == tensor.shape.size()) {
    std::cout << checking::to_text(checking::load(tensor.type, at.data()), tensor.type);
    if (checking::parts_of(tensor.type) == 1) return;
    const std::string imaginary =
        checking::to_text(checking::load(tensor.type, at.data(), 1), tensor.type);
    std::cout << (imaginary.starts_with('-') ? "" : "+") << imaginary << 'j';
    return;
  }
  const std::string separator =
      axis + 1 == tensor.shape.size() ? ", " : ",\n" + std::string(axis + 1, ' ');
  const auto extent = static_cast<std::size_t>(tensor.shape[axis]);
  const std::size_t step = at.size() / extent;
  std::cout << '[';
  for (std::size_t i = 0; i < extent; ++i) {
    if (i > 0) std::cout << separator;
    if (abridged && i == 3 && extent > 6) {
      std::cout << "..." << separator;
      i = extent - 3;
    }
    print(tensor, axis + 1, at.subspan(i * step, step), abridged);
  }
  std::cout << ']';
}

void print_result(const TensorDesc& dst, std::span<const std::byte> result) {
  const std::size_t elements = result.size() / size_of(dst.type);
  const bool abridged = elements > 1000 && isatty(STDOUT_FILENO) != 0;
  result.empty() ? void(std::cout << "[]") : print(dst, 0, result, abridged);
  std::cout << '\n';
  if (abridged)
    std::cout << fmt::format("(shape {}; for every value, use -o or a pipe)\n", dst.shape);
}

/// What a destination that accumulates starts from.
checking::Bytes earlier_result(const std::vector<std::string>& names, std::size_t output,
                               const TensorDesc& dst) {
  if (names.empty()) refuse("the post-op sum adds to an earlier result; name its file with -o");
  const formats::NpyFile file = within("the post-op sum", [&] {
    return formats::read_npy(names[output], dst.type == Type::bf16 || dst.type == Type::f8_e4m3 ||
                                                    dst.type == Type::f8_e5m2
                                                ? std::optional(dst.type)
                                                : std::nullopt);
  });
  if (file.tensor.type != dst.type)
    refuse("the post-op sum adds to {0}, which holds {1}, not {2}; say --dst-type {1}",
           names[output], to_string(file.tensor.type), to_string(dst.type));
  if (file.tensor.shape != stored_shape(dst) || !file.tensor.strides.empty())
    refuse("the post-op sum needs {} to have shape {}, in C order", names[output],
           stored_shape(dst));
  return {file.data.begin(), file.data.end()};
}

}  // namespace

int run(const Options& options) {
  std::vector<formats::NpyFile> files = read_sources(options);
  const Problem problem = problem_for(options, files);
  add_other_inputs(problem, files);
  const std::size_t count = problem.desc.output_count();
  const std::vector<std::string> names = output_files(options.output, count);
  check_outputs(names, options, {problem});

  const std::vector inputs = transformed(files, [](auto& file) { return HostInput(file.data); });
  std::vector<std::vector<std::byte>> results(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (checking::accumulates(problem.desc.output(i).dst))
      results[i] = earlier_result(names, i, destination(problem.desc, i));
    results[i].resize(buffer_bytes(destination(problem.desc, i)));
  }
  ProgressBar bar("MiB");
  const auto progress = [&](std::size_t done, std::size_t total) {
    bar(done >> 20, total >> 20);
    for (const formats::NpyFile& file : files) {
      if (!file.swapped) file.file.release();
    }
  };
  Engine(options.engine)
      .stream(problem.desc, inputs, std::vector<HostOutput>(results.begin(), results.end()),
              {options.chunk_size, progress}, problem.pins);

  NewFiles saved;
  for (std::size_t i = 0; i < count; ++i) {
    const TensorDesc dst{destination(problem.desc, i).type,
                         stored_shape(destination(problem.desc, i))};
    if (!names.empty()) {
      const std::string header = formats::npy_header(dst.type, dst.shape);
      saved.add(names[i], {std::as_bytes(std::span(header)), results[i]});
      continue;
    }
    if (count > 1)
      std::cout << problem.desc.output(i).alg.name() << (dst.shape.size() > 1 ? ":\n" : ": ");
    print_result(dst, results[i]);
  }
  saved.commit();
  return 0;
}

}  // namespace clfold::cli
