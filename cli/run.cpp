#include <iostream>

#include "host/post_reference.hpp"
#include "progress.hpp"
#include "refuse.hpp"
#include "run_files.hpp"

namespace clfold::cli {
namespace {

/// Prints the elements from `at` as nested lists, a line for each innermost one, and moves `at`.
void print(const TensorDesc& tensor, std::size_t axis, const std::byte*& at) {
  if (axis == tensor.shape.size()) {
    std::cout << checking::to_text(checking::load(tensor.type, at), tensor.type);
    at += size_of(tensor.type);
    return;
  }
  const std::string separator =
      axis + 1 == tensor.shape.size() ? ", " : ",\n" + std::string(axis + 1, ' ');
  std::cout << '[';
  for (std::int64_t i = 0; i < tensor.shape[axis]; ++i) {
    if (i > 0) std::cout << separator;
    print(tensor, axis + 1, at);
  }
  std::cout << ']';
}

/// What a destination that accumulates starts from.
checking::Bytes earlier_result(const std::vector<std::string>& names, std::size_t output,
                               const TensorDesc& dst) {
  if (names.empty()) refuse("the post-op sum adds to an earlier result; name its file with -o");
  const formats::NpyFile file = within("the post-op sum", [&] {
    return formats::read_npy(names[output],
                             dst.type == Type::bf16 ? std::optional(dst.type) : std::nullopt);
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
  const RunInputs given = read_run_inputs(options);
  const Problem& problem = given.problem;
  const std::size_t count = problem.desc.output_count();
  const std::vector<std::string> names = output_files(options.output, count);

  std::vector<HostInput> inputs;
  inputs.reserve(given.files.size());
  for (const formats::NpyFile& file : given.files) inputs.emplace_back(file.data);
  std::vector<std::vector<std::byte>> results(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (checking::accumulates(problem.desc.output(i).dst))
      results[i] = earlier_result(names, i, destination(problem.desc, i));
    results[i].resize(buffer_bytes(destination(problem.desc, i)));
  }
  ProgressBar bar("MiB");
  const auto progress = [&](std::size_t done, std::size_t total) {
    bar(done >> 20, total >> 20);
    for (const formats::NpyFile& file : given.files) {
      if (!file.swapped) file.file.release();
    }
  };
  Engine(options.engine)
      .stream(problem.desc, inputs, std::vector<HostOutput>(results.begin(), results.end()),
              {options.chunk_size, progress}, problem.pins);

  for (std::size_t i = 0; i < count; ++i) {
    const TensorDesc dst{destination(problem.desc, i).type,
                         stored_shape(destination(problem.desc, i))};
    if (!names.empty()) {
      formats::write_npy(names[i], dst.type, dst.shape, results[i]);
      continue;
    }
    if (count > 1)
      std::cout << problem.desc.output(i).alg.name() << (dst.shape.size() > 1 ? ":\n" : ": ");
    const std::byte* at = results[i].data();
    results[i].empty() ? void(std::cout << "[]") : print(dst, 0, at);
    std::cout << '\n';
  }
  return 0;
}

}  // namespace clfold::cli
