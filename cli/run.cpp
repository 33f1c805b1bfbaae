#include <fmt/ranges.h>

#include <iostream>

#include "commands.hpp"
#include "npy.hpp"
#include "scalar.hpp"

namespace clfold::cli {
namespace {

/// Prints the elements from `at` as nested lists, a line for each innermost one, and moves `at`.
void print(const TensorDesc& tensor, std::size_t axis, const std::byte*& at) {
  if (axis == tensor.shape.size()) {
    std::cout << support::to_text(support::load(tensor.type, at), tensor.type);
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

}  // namespace

int run(const Options& options) {
  const auto named_type = options.flags.find("src_type");
  const support::NpyFile input = support::read_npy(
      options.file,
      named_type == options.flags.end() ? std::optional<Type>() : parse_type(named_type->second));
  ProblemKeys keys = options.flags;
  keys["src_type"] = to_string(input.tensor.type);
  keys["shape"] = fmt::format("{}", input.tensor.shape);
  keys["strides"] = fmt::format("{}", input.tensor.strides);
  const Problem problem = options.pinned(parse_problems("{}", keys)).front();
  const TensorDesc dst = destination(problem.desc);

  std::vector<std::byte> result(buffer_bytes(dst));
  Engine(options.engine).create(problem.desc, problem.pins).run(input.data, std::span(result));
  if (!options.output.empty()) {
    support::write_npy(options.output, dst.type, dst.shape, result);
  } else if (result.empty()) {
    std::cout << "[]\n";
  } else {
    const std::byte* at = result.data();
    print(dst, 0, at);
    std::cout << '\n';
  }
  return 0;
}

}  // namespace clfold::cli
