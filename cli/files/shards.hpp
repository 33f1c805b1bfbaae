// Files that are one tensor, joined along axis 0.
#pragma once

#include "files/reducing.hpp"

namespace clfold::cli {

/// The whole, which is not to be opened. Refuses shards that disagree.
Source joined(const std::vector<Source>& shards);

/// `others` are the inputs that follow the source.
void reduce_shards(const Engine& engine, const Problem& problem, const std::vector<Source>& shards,
                   std::vector<formats::NpyFile> others, Results& results,
                   const StreamOptions& options);

}  // namespace clfold::cli
