// The lines of a kernel that are repeated for each input or output, which no template can hold.
// Input i has its own copy of the loading templates, with names that start "in<i>_". Where there
// are several outputs, output i has its own copy of the operator's, which start "out<i>_".
#pragma once

#include "operators/operators.hpp"

namespace clfold {

/// Joins a copy of `pattern` for each number below `count`, with the number in place of each @.
std::string repeat(std::size_t count, std::string_view pattern, std::string_view separator = "");

/// input_t, which holds one element of each of so many inputs.
std::string input_type(std::size_t inputs);

/// input_is_left_out, which tests for a mask and for NaN, and input_is_masked.
std::string input_test(const KernelConfig& config);

/// op_finish, for an operator whose results have several values.
std::string finish_of_several(const OperatorFile& file, std::string_view name);

/// The function that computes an operator's feed number `i`. `params` are those of its map.
std::string feed_function(const Feed& feed, std::size_t i, const Fields& params,
                          std::span<const Type> sources);

/// The operator's params_t, and fed_input, which calls those functions. They are for
/// bindings/fed.cl.
std::string feed_caller(const std::vector<Feed>& feeds, const Fields& params, std::size_t inputs);

/// op_map and op_absorb, for an operator in a kernel with several inputs.
std::string spread_inputs(const OperatorFile& file, std::string_view name);

/// summary_t, op_summarise, op_apply and op_left_out. The operator's inputs are fields of input_t
/// if it `spreads` them.
std::string applying_binding(const OperatorFile& file, std::string_view name, bool spreads);

/// with_late_inputs, for a kernel that holds packets while it folds.
std::string late_loads(const KernelConfig& config);

/// source_t and its loads, for several inputs.
std::string joined_sources(const KernelConfig& config);

/// A CPU's stage_t and its functions, for several inputs.
std::string joined_stages(const KernelConfig& config);

/// The operator whose state is those of all outputs, and the sink that writes them. The sink leaves
/// out an output that applies, and stores a record for it if a later launch does the applying.
std::string fused_operator(const KernelConfig& config);
std::string fused_sink(const KernelConfig& config);

/// sink_t, emit_result and store_zeros, for a kernel that has a map of results. The names that
/// convert output i after its post-ops start "post<i>_", and those that read tensor k "tensor<k>_".
std::string mapped_sink(const KernelConfig& config);

}  // namespace clfold
