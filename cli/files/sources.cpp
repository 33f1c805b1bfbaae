#include "files/sources.hpp"

#include <algorithm>

#include "problems/settings.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

/// A flag's value for each of `count` files, or none.
std::vector<std::string> for_each_file(const Options& options, const std::string& key,
                                       std::size_t count) {
  std::vector<std::string> values;
  for (const auto& [name, text] : options.flags) {
    if (name != key) continue;
    std::ranges::copy(key == "shape" ? std::vector{text} : comma_list(text),
                      std::back_inserter(values));
  }
  if (values.size() > 1 && values.size() != count) {
    refuse("--{} has {} values for {} files; give one for each, or one for all",
           replace_all(key, "_", "-"), values.size(), count);
  }
  if (values.size() == 1) values.resize(count, std::string(values[0]));
  return values;
}

/// The tensor's elements in the shape that `text` gives, where one extent may be -1.
TensorDesc reshaped(const TensorDesc& tensor, const std::string& text) {
  TensorDesc result{tensor.type, within("--shape", [&] { return formats::read_shape(text); })};
  if (!tensor.strides.empty() && tensor.shape.size() > 1 && result.shape != tensor.shape)
    refuse("it is in Fortran order, and --shape needs C order; save numpy.ascontiguousarray of it");
  if (std::ranges::count(result.shape, -1) > 1)
    refuse("--shape {} has more than one extent of -1", text);
  if (const auto open = std::ranges::find(result.shape, -1); open != result.shape.end()) {
    *open = 1;
    *open = static_cast<std::int64_t>(buffer_bytes(tensor) /
                                      std::max<std::size_t>(buffer_bytes(result), 1));
  }
  if (buffer_bytes(result) != buffer_bytes(tensor))
    refuse("its shape {} has {} elements, which do not fill --shape {}", tensor.shape,
           buffer_bytes(tensor) / size_of(tensor.type), text);
  return result.shape == tensor.shape ? tensor : result;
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

std::string Source::label() const {
  return name ? fmt::format("{}: tensor {}", file, formats::shown_name(*name)) : file;
}

formats::NpyFile Source::open() const {
  const formats::Archive archive = formats::read_archive(file, as);
  const auto found =
      std::ranges::find(archive.tensors, name.value_or(""), &formats::StoredTensor::name);
  if (found == archive.tensors.end() || !found->open || found->tensor.type != tensor.type ||
      found->tensor.shape != tensor.shape || found->tensor.strides != tensor.strides)
    refuse("{} has changed since it was first read", label());
  return within(label(), std::cref(found->open));
}

std::vector<std::optional<Type>> types_of_files(const Options& options) {
  std::vector<std::optional<Type>> types =
      transformed(for_each_file(options, "src_type", options.inputs.size()),
                  [](const std::string& name) { return std::optional(parse_type(name)); });
  types.resize(options.inputs.size());
  return types;
}

std::vector<Source> find_sources(const Options& options) {
  const std::vector<std::optional<Type>> types = types_of_files(options);
  std::vector<Source> sources;
  for (std::size_t i = 0; i < options.inputs.size(); ++i) {
    const std::string& file = options.inputs[i];
    const formats::Archive archive = formats::read_archive(file, types[i]);
    if (!archive.has_names) {
      sources.push_back({file, {}, archive.tensors[0].tensor, types[i]});
      continue;
    }
    if (options.tensors.empty())
      refuse("{} holds named tensors; choose one with --tensor NAME", file);
    for (const std::string& name : options.tensors) {
      const auto found = std::ranges::find(archive.tensors, name, &formats::StoredTensor::name);
      if (found == archive.tensors.end() && options.concat)
        refuse("{} has no tensor {}", file, formats::shown_name(name));
      if (found == archive.tensors.end()) continue;  // a model may lie in several files
      sources.push_back({file, name, found->tensor, types[i]});
      if (!found->obstacle.empty()) refuse("{}: {}", sources.back().label(), found->obstacle);
    }
  }
  for (const std::string& name : options.tensors) {
    if (std::ranges::count(sources, std::optional(name), &Source::name) > 0) continue;
    refuse("there is no tensor {} in {}; without --tensor, run has a line for each",
           formats::shown_name(name), fmt::join(options.inputs, ", "));
  }
  return sources;
}

Problem problem_for(const Options& options, const std::vector<Source>& sources) {
  const std::vector<std::string> layouts = for_each_file(options, "src_layout", sources.size());
  const std::vector<std::string> shapes = for_each_file(options, "shape", sources.size());
  ProblemKeys keys = options.flags;
  keys.erase("src_type");
  if (layouts.empty()) keys.erase("shape");
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const TensorDesc& tensor = sources[i].tensor;
    keys.emplace("src_type", to_string(tensor.type));
    within(sources[i].label(), [&] {
      if (layouts.empty()) {
        const TensorDesc view = shapes.empty() ? tensor : reshaped(tensor, shapes[i]);
        keys.emplace("shape", fmt::format("{}", view.shape));
        keys.emplace("strides", fmt::format("{}", view.strides));
        return;
      }
      if (!tensor.strides.empty()) refuse("with --src-layout it must be in C order");
      if (shapes.empty())
        keys.emplace("shape", fmt::format("{}", shape_behind(tensor.shape, layouts[i])));
    });
  }
  Problem problem;
  try {
    problem = options.pinned(parse_problems("{}", keys)).front();
  } catch (const Error& error) {
    if (!options.tensors.empty() ||
        std::string_view(error.what()).find("takes 1 input") == std::string_view::npos)
      throw;
    refuse("{}; `run --concat` joins files into one tensor", error.what());
  }
  if (const std::size_t count = 1 + problem.desc.more_inputs.size(); count != sources.size())
    refuse("this takes {} inputs; name a file for each", count);
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const TensorDesc& input = problem.desc.input(i);
    const TensorDesc& stored = sources[i].tensor;
    const bool flat = stored.shape.size() == 1 && buffer_bytes(input) == buffer_bytes(stored);
    if (flat || stored.shape == stored_shape(input)) continue;
    refuse("{} has shape {}, but {} as {} is stored as {}", sources[i].label(), stored.shape,
           input.shape, input.layout, stored_shape(input));
  }
  return problem;
}

}  // namespace clfold::cli
