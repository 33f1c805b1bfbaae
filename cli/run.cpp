#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>

#include "commands.hpp"
#include "host_lists.hpp"
#include "refuse.hpp"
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

std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, ',');) parts.push_back(part);
  return parts;
}

std::vector<support::NpyFile> read_inputs(const Options& options) {
  std::vector<std::string> types;
  for (const auto& [key, text] : options.flags) {
    if (key == "src_type") std::ranges::copy(split(text), std::back_inserter(types));
  }
  if (types.size() > 1 && types.size() != options.inputs.size()) {
    refuse("--src-type has {} values for {} files; give one for each, or one for all", types.size(),
           options.inputs.size());
  }
  std::vector<support::NpyFile> files;
  for (const std::string& path : options.inputs) {
    const auto type =
        types.empty() ? std::optional<Type>() : parse_type(types[files.size() % types.size()]);
    files.push_back(support::read_npy(path, type));
  }
  return files;
}

Problem problem_for(const Options& options, const std::vector<support::NpyFile>& files) {
  ProblemKeys keys = options.flags;
  keys.erase("src_type");
  for (const support::NpyFile& file : files) {
    keys.emplace("src_type", to_string(file.tensor.type));
    keys.emplace("shape", fmt::format("{}", file.tensor.shape));
    keys.emplace("strides", fmt::format("{}", file.tensor.strides));
  }
  Problem problem = options.pinned(parse_problems("{}", keys)).front();
  if (problem.desc.input_count() != files.size()) {
    refuse("this takes {} inputs; name a file for each", problem.desc.input_count());
  }
  return problem;
}

/// A single file's name may have commas in it.
std::vector<std::string> output_files(const std::string& text, std::size_t count) {
  if (text.empty()) return {};
  std::vector<std::string> names = count == 1 ? std::vector{text} : split(text);
  std::set<std::filesystem::path> distinct;
  for (const std::string& name : names) {
    if (!name.empty()) distinct.insert(std::filesystem::absolute(name).lexically_normal());
  }
  if (names.size() != count || distinct.size() != count) {
    refuse("-o {} must name {} different files, one for each operator, with commas between", text,
           count);
  }
  return names;
}

}  // namespace

int run(const Options& options) {
  std::vector<support::NpyFile> files = read_inputs(options);
  const Problem problem = problem_for(options, files);
  for (const std::string_view name : support::list_names(problem.desc)) {
    const auto file = problem.list_files.find(name);
    if (file == problem.list_files.end()) refuse("--{} needs a .npy file of its values", name);
    files.push_back(support::read_list(file->second));
  }
  const std::size_t count = problem.desc.output_count();
  const std::vector<std::string> names = output_files(options.output, count);
  const Reduction reduction = Engine(options.engine).create(problem.desc, problem.pins);

  std::vector<HostInput> inputs;
  inputs.reserve(files.size());
  for (const support::NpyFile& file : files) inputs.emplace_back(file.data);
  std::vector<std::vector<std::byte>> results(count);
  for (std::size_t i = 0; i < count; ++i) results[i].resize(buffer_bytes(reduction.dst(i)));
  reduction.run(inputs, std::vector<HostOutput>(results.begin(), results.end()));

  for (std::size_t i = 0; i < count; ++i) {
    const TensorDesc& dst = reduction.dst(i);
    if (!names.empty()) {
      support::write_npy(names[i], dst.type, dst.shape, results[i]);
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
