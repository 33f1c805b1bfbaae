// The offsets, indices and keys of ragged data, on the host.
#pragma once

#include <clfold/problem.hpp>
#include <span>

namespace clfold::checking {

using Bytes = std::vector<std::byte>;
using Buffers = std::vector<std::span<const std::byte>>;
using Integers = std::vector<std::int64_t>;

/// Which of "segments", "indices" and "keys" a descriptor has. In a call they follow its inputs.
CLFOLD_API std::vector<std::string_view> list_names(const ReductionDesc& desc);

CLFOLD_API Bytes encode_list(const Integers& values, Type type);

/// Valid values for the list of that name: segments that start anywhere, or evenly spread entries.
CLFOLD_API Bytes random_list(const ReductionDesc& desc, std::string_view name, std::uint64_t seed);

/// Refuses the first bad offset, index or key. `inputs` are all that a call reads.
CLFOLD_API void check_lists(const ReductionDesc& desc, const Buffers& inputs);
/// The same for some of the keys, of which the `first` is at that position.
void check_keys(const KeysDesc& desc, std::span<const std::byte> keys, std::int64_t first);

/// The source's rows that each segment or bin folds.
class CLFOLD_API RowGroups {
 public:
  /// `inputs` are all that a call reads. The lists among them must be valid.
  RowGroups(const ReductionDesc& desc, const Buffers& inputs);

  [[nodiscard]] Integers rows(std::int64_t group) const;
  /// The position of the group's first row among the indices.
  [[nodiscard]] std::int64_t start(std::int64_t group) const {
    return offsets_[static_cast<std::size_t>(group)];
  }

 private:
  Integers offsets_;
  std::optional<Integers> indices_;
};

}  // namespace clfold::checking
