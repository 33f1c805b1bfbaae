// The files of `run`.
#pragma once

#include "commands.hpp"
#include "npy.hpp"

namespace clfold::cli {

struct RunInputs {
  Problem problem;
  std::vector<formats::NpyFile> files;  ///< one for each of call_inputs()
};

RunInputs read_run_inputs(const Options& options);

/// A name for each result, or none if they are to be printed.
std::vector<std::string> output_files(const std::string& text, std::size_t count);

/// The shape of a tensor as it lies in memory, which is how a file has it.
std::vector<std::int64_t> stored_shape(const TensorDesc& tensor);

}  // namespace clfold::cli
