#include "sources.hpp"

#include <algorithm>

#include "refuse.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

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

}  // namespace

std::vector<std::string> comma_list(const std::string& text) {
  std::vector<std::string> parts = transformed(split(text, ','), without_spaces);
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

std::vector<std::int64_t> stored_shape(const TensorDesc& tensor) {
  return transformed(layout_axes(tensor), &LayoutAxis::extent);
}

std::vector<formats::NpyFile> read_sources(const Options& options) {
  const std::vector<std::string> types = for_each_file(options, "src_type", "--src-type");
  std::vector<formats::NpyFile> files;
  files.reserve(options.inputs.size());
  for (const std::string& path : options.inputs)
    files.push_back(formats::read_npy(
        path, types.empty() ? std::optional<Type>() : parse_type(types[files.size()])));
  return files;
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
  if (const std::size_t sources = 1 + problem.desc.more_inputs.size(); sources != files.size())
    refuse("this takes {} inputs; name a file for each", sources);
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

}  // namespace clfold::cli
