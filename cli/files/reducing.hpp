// Reduces tensors that lie in files, of which little is in memory at a time.
#pragma once

#include "files/sources.hpp"

namespace clfold::cli {

using Results = std::vector<std::vector<std::byte>>;

/// A destination, as a file has it.
TensorDesc stored_result(const ReductionDesc& desc, std::size_t output);

/// Room for the results. One that accumulates starts from its file among the `names`.
Results empty_results(const ReductionDesc& desc, const std::vector<std::string>& names);

/// The mask, the lists and the post-ops' tensors, which follow the sources.
std::vector<formats::NpyFile> other_inputs(const Problem& problem);

/// `inputs` are all of a call's.
void reduce_files(const Engine& engine, const Problem& problem,
                  const std::vector<formats::NpyFile>& inputs, Results& results,
                  const StreamOptions& options);

/// `run` without --tensor, on files of named tensors: prints a line for each tensor.
int run_on_each_tensor(const Options& options);

}  // namespace clfold::cli
