// The offsets, indices and keys of ragged data, on the host.
#pragma once

#include <clfold/descriptor.hpp>
#include <clfold/problem.hpp>
#include <optional>
#include <span>

namespace clfold::checking {

using Bytes = std::vector<std::byte>;
using Buffers = std::vector<std::span<const std::byte>>;
using Integers = std::vector<std::int64_t>;

/// Those that a descriptor has of "segments", "indices" and "keys", which follow its inputs.
CLFOLD_API std::vector<std::string_view> list_names(const ReductionDesc& desc);

CLFOLD_API Bytes encode_list(const Integers& values, Type type);

/// Good values for the list of that name: segments that start anywhere, and entries that are evenly
/// spread.
CLFOLD_API Bytes random_list(const ReductionDesc& desc, std::string_view name, std::uint64_t seed);

/// The source's rows that each segment or bin folds.
class CLFOLD_API RowGroups {
 public:
  /// `inputs` are all that a call reads. Its lists are good ones.
  RowGroups(const ReductionDesc& desc, const Buffers& inputs);

  [[nodiscard]] Integers rows(std::int64_t group) const;

 private:
  Integers offsets_;
  std::optional<Integers> indices_;
};

}  // namespace clfold::checking
