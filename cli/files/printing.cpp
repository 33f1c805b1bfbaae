#include "files/printing.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "host/reference.hpp"

namespace clfold::cli {
namespace {

struct Style {
  bool abridged = false;  ///< a long axis shows only its first and last three, as in NumPy
  bool one_line = false;  ///< otherwise each innermost list has a line
  bool json = false;
};

std::string element_text(Type type, const std::byte* at, Style style) {
  const checking::Real value = checking::load(type, at);
  std::string text = checking::to_text(value, type);
  const bool is_complex = checking::parts_of(type) > 1;
  if (is_complex) {
    const std::string imaginary = checking::to_text(checking::load(type, at, 1), type);
    text += (imaginary.starts_with('-') ? "" : "+") + imaginary + 'j';
  }
  return style.json && (is_complex || !std::isfinite(value)) ? '"' + text + '"' : text;
}

void print(const TensorDesc& tensor, std::size_t axis, std::span<const std::byte> at, Style style) {
  if (axis == tensor.shape.size()) {
    std::cout << element_text(tensor.type, at.data(), style);
    return;
  }
  const std::string separator =
      style.one_line || axis + 1 == tensor.shape.size() ? ", " : ",\n" + std::string(axis + 1, ' ');
  const std::size_t extent = at.empty() ? 0 : static_cast<std::size_t>(tensor.shape[axis]);
  std::cout << '[';
  for (std::size_t i = 0; i < extent; ++i) {
    if (i > 0) std::cout << separator;
    if (style.abridged && i == 3 && extent > 6) {
      std::cout << "..." << separator;
      i = extent - 3;
    }
    print(tensor, axis + 1, at.subspan(i * (at.size() / extent), at.size() / extent), style);
  }
  std::cout << ']';
}

bool is_terminal() { return isatty(STDOUT_FILENO) != 0; }

/// The operator's name. The second result of one name is NAME_2.
std::string result_name(const ReductionDesc& desc, std::size_t output) {
  const std::string name(desc.output(output).alg.name());
  int number = 1;
  for (std::size_t i = 0; i < output; ++i) number += desc.output(i).alg.name() == name ? 1 : 0;
  return number == 1 ? name : fmt::format("{}_{}", name, number);
}

}  // namespace

void print_results(const ReductionDesc& desc, const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const TensorDesc dst = stored_result(desc, i);
    if (results.size() > 1)
      std::cout << desc.output(i).alg.name() << (dst.shape.size() > 1 ? ":\n" : ": ");
    const bool abridged = results[i].size() / size_of(dst.type) > 1000 && is_terminal();
    print(dst, 0, results[i], {.abridged = abridged});
    std::cout << '\n';
    if (abridged)
      std::cout << fmt::format("(shape {}; for every value, use -o or a pipe)\n", dst.shape);
  }
}

void print_in_line(const ReductionDesc& desc, const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::cout << (i > 0 ? "  " : "") << result_name(desc, i) << '=';
    print(stored_result(desc, i), 0, results[i], {.abridged = is_terminal(), .one_line = true});
  }
}

void print_json(const ReductionDesc& desc, const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::cout << (i > 0 ? ", \"" : "{\"") << result_name(desc, i) << "\": ";
    print(stored_result(desc, i), 0, results[i], {.one_line = true, .json = true});
  }
  std::cout << '}';
}

}  // namespace clfold::cli
