// The tensors that files on the command line stand for, and their problem.
#pragma once

#include "archives/archive.hpp"
#include "commands.hpp"

namespace clfold::cli {

/// The parts between commas, without the spaces around them. A comma at the end starts no part.
std::vector<std::string> comma_list(const std::string& text);

/// The shape of a tensor as it lies in memory, which is how a file has it.
std::vector<std::int64_t> stored_shape(const TensorDesc& tensor);

/// A tensor of one of the files. It keeps no file open, since there may be any number of them.
struct Source {
  std::string file;
  std::optional<std::string> name;  ///< none in a .npy file
  TensorDesc tensor;
  std::optional<Type> as{};  ///< from --src-type

  [[nodiscard]] std::string label() const;  ///< for messages
  [[nodiscard]] formats::NpyFile open() const;
};

/// The type that --src-type gives each file, if it does.
std::vector<std::optional<Type>> types_of_files(const Options& options);

/// The tensor of each .npy file, and the tensors that --tensor names in the other files.
std::vector<Source> find_sources(const Options& options);

/// The flags' problem, with the sources' types and shapes.
Problem problem_for(const Options& options, const std::vector<Source>& sources);

}  // namespace clfold::cli
