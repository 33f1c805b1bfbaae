// Results as text, and as JSON.
#pragma once

#include "files/reducing.hpp"

namespace clfold::cli {

/// Nested lists, as NumPy prints them. A terminal gets only the edges of a large result.
void print_results(const ReductionDesc& desc, const Results& results);

/// NAME=VALUES for each result, on one line. A terminal gets only the edges of a long list.
void print_in_line(const ReductionDesc& desc, const Results& results);

/// An object on one line, with a key for each result. What JSON has no number for is a string.
void print_json(const ReductionDesc& desc, const Results& results);

}  // namespace clfold::cli
