#include "run_files.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "host/host_lists.hpp"
#include "refuse.hpp"

namespace clfold::cli {
namespace {

std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, ',');) parts.push_back(part);
  return parts;
}

/// A flag's value for each file, or none.
std::vector<std::string> for_each_file(const Options& options, const std::string& key,
                                       const std::string& flag) {
  std::vector<std::string> values;
  for (const auto& [name, text] : options.flags) {
    if (name == key) std::ranges::copy(split(text), std::back_inserter(values));
  }
  if (values.size() > 1 && values.size() != options.inputs.size()) {
    refuse("{} has {} values for {} files; give one for each, or one for all", flag, values.size(),
           options.inputs.size());
  }
  if (values.size() == 1) values.resize(options.inputs.size(), std::string(values[0]));
  return values;
}

/// The shape whose layout has the file's axes, with no padding.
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

}  // namespace

RunInputs read_run_inputs(const Options& options) {
  const std::vector<std::string> types = for_each_file(options, "src_type", "--src-type");
  std::vector<formats::NpyFile> files;
  files.reserve(options.inputs.size());
  for (const std::string& path : options.inputs)
    files.push_back(formats::read_npy(
        path, types.empty() ? std::optional<Type>() : parse_type(types[files.size()])));
  Problem problem = problem_for(options, files);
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
  return {std::move(problem), std::move(files)};
}

std::vector<std::string> output_files(const std::string& text, std::size_t count) {
  if (text.empty()) return {};
  // A single file's name may have commas in it.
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

std::vector<std::int64_t> stored_shape(const TensorDesc& tensor) {
  std::vector<std::int64_t> shape;
  for (const LayoutAxis& part : layout_axes(tensor)) shape.push_back(part.extent);
  return shape;
}

}  // namespace clfold::cli
