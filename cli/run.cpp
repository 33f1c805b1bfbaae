// `run`, which reduces .npy files.
#include <algorithm>
#include <iostream>
#include <set>

#include "commands.hpp"
#include "host/reference.hpp"
#include "npy.hpp"
#include "progress.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

/// The parts between commas. A comma at the end starts no part.
std::vector<std::string> comma_list(const std::string& text) {
  std::vector<std::string> parts = split(text, ',');
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

/// The shape of a tensor as it lies in memory, which is how a file has it.
std::vector<std::int64_t> stored_shape(const TensorDesc& tensor) {
  return transformed(layout_axes(tensor), &LayoutAxis::extent);
}

/// A flag's value for each file, or none.
std::vector<std::string> for_each_file(const Options& options, const std::string& key,
                                       const std::string& flag) {
  std::vector<std::string> values;
  for (const auto& [name, text] : options.flags) {
    if (name == key) std::ranges::copy(comma_list(text), std::back_inserter(values));
  }
  if (values.size() > 1 && values.size() != options.inputs.size()) {
    refuse("{} has {} values for {} files; give one for each, or one for all", flag, values.size(),
           options.inputs.size());
  }
  if (values.size() == 1) values.resize(options.inputs.size(), std::string(values[0]));
  return values;
}

/// The unpadded shape that the layout would store with the file's shape.
std::vector<std::int64_t> shape_behind(const std::vector<std::int64_t>& stored,
                                       const std::string& layout) {
  const auto is_digit = [](char c) { return std::isdigit(c) != 0; };
  std::size_t rank = stored.size();
  for (std::size_t i = 1; i < layout.size() && rank > 0; ++i)
    rank -= is_digit(layout[i - 1]) && !is_digit(layout[i]) ? 1 : 0;
  TensorDesc tensor{.shape = std::vector<std::int64_t>(rank, 1), .layout = layout};
  const std::string advice =
      fmt::format("its shape {} does not show the layout '{}'; give --shape", stored, layout);
  const std::vector<LayoutAxis> parts = within(advice, [&] { return layout_axes(tensor); });
  for (std::size_t i = 0; i < std::min(parts.size(), stored.size()); ++i)
    tensor.shape[parts[i].axis] *= stored[i];
  if (stored_shape(tensor) != stored) refuse("{}", advice);
  return tensor.shape;
}

Problem problem_for(const Options& options, const std::vector<formats::NpyFile>& files) {
  const std::vector<std::string> layouts = for_each_file(options, "src_layout", "--src-layout");
  const bool has_shape = options.flags.contains("shape");
  if (has_shape && layouts.empty())
    refuse("--shape needs --src-layout; a file has a shape of its own");
  ProblemKeys keys = options.flags;
  keys.erase("src_type");
  for (std::size_t i = 0; i < files.size(); ++i) {
    const TensorDesc& tensor = files[i].tensor;
    keys.emplace("src_type", to_string(tensor.type));
    if (layouts.empty()) keys.emplace("strides", fmt::format("{}", tensor.strides));
    within(options.inputs[i], [&] {
      if (!layouts.empty() && !tensor.strides.empty())
        refuse("with --src-layout it must be in C order");
      if (!has_shape)
        keys.emplace("shape",
                     fmt::format("{}", layouts.empty() ? tensor.shape
                                                       : shape_behind(tensor.shape, layouts[i])));
    });
  }
  Problem problem = options.pinned(parse_problems("{}", keys)).front();
  if (problem.desc.input_count() != files.size()) {
    refuse("this takes {} inputs; name a file for each", problem.desc.input_count());
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    const TensorDesc& input = problem.desc.input(i);
    const bool flat =
        files[i].tensor.shape.size() == 1 && buffer_bytes(input) == files[i].data.size();
    if (flat || files[i].tensor.shape == stored_shape(input)) continue;
    refuse("{} has shape {}, but {} as {} is stored as {}", options.inputs[i],
           files[i].tensor.shape, input.shape, input.layout, stored_shape(input));
  }
  return problem;
}

/// Adds the files of the lists and of the post-ops' tensors, which follow the sources.
void add_other_inputs(const Problem& problem, std::vector<formats::NpyFile>& files) {
  const std::vector<std::string_view> lists = checking::list_names(problem.desc);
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
  const std::vector<std::string> types = for_each_file(options, "src_type", "--src-type");
  std::vector<formats::NpyFile> files;
  files.reserve(options.inputs.size());
  for (const std::string& path : options.inputs)
    files.push_back(formats::read_npy(
        path, types.empty() ? std::optional<Type>() : parse_type(types[files.size()])));
  const Problem problem = problem_for(options, files);
  add_other_inputs(problem, files);
  const std::size_t count = problem.desc.output_count();
  const std::vector<std::string> names = output_files(options.output, count);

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
