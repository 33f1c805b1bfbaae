// The problem that .npy files on the command line stand for.
#pragma once

#include "commands.hpp"
#include "npy.hpp"

namespace clfold::cli {

/// The parts between commas, without the spaces around them. A comma at the end starts no part.
std::vector<std::string> comma_list(const std::string& text);

/// The shape of a tensor as it lies in memory, which is how a file has it.
std::vector<std::int64_t> stored_shape(const TensorDesc& tensor);

std::vector<formats::NpyFile> read_sources(const Options& options);

/// The flags' problem, with the files' types and shapes.
Problem problem_for(const Options& options, const std::vector<formats::NpyFile>& files);

}  // namespace clfold::cli
