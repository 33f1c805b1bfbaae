#include "files/shards.hpp"

#include "refuse.hpp"

namespace clfold::cli {
namespace {

/// None if the shards cannot be its pieces.
std::optional<Partial> partial_for(const Engine& engine, const Problem& problem,
                                   const Source& whole) {
  const TensorDesc& src = problem.desc.src;
  if (src.shape != whole.tensor.shape || !src.layout.empty()) return {};
  try {
    return engine.partial(problem.desc, problem.pins);
  } catch (const Error&) {
    return {};  // the call on the whole meets any error that is not a partial result's own
  }
}

formats::NpyFile copy_of_all(const std::vector<Source>& shards) {
  for (const Source& shard : shards) {
    if (!shard.tensor.strides.empty() && shard.tensor.shape.size() > 1)
      refuse("{} is in Fortran order, but this reduction needs its shards in C order",
             shard.label());
  }
  const MappedFile copy = MappedFile::spooled([&](const MappedFile::Append& append) {
    for (const Source& shard : shards) {
      const formats::NpyFile file = shard.open();
      file.file.in_blocks(file.data, append);
    }
  });
  return {copy, joined(shards).tensor, copy.bytes()};
}

}  // namespace

Source joined(const std::vector<Source>& shards) {
  const TensorDesc& first = shards.front().tensor;
  TensorDesc whole{first.type, first.shape};
  for (const Source& shard : shards) {
    const TensorDesc& own = shard.tensor;
    if (own.shape.empty()) refuse("{} has no axis to be joined along", shard.label());
    if (own.type != first.type ||
        !std::ranges::equal(std::span(own.shape).subspan(1), std::span(first.shape).subspan(1))) {
      refuse("{} is {} {}, but {} is {} {}; shards may differ only along axis 0", shard.label(),
             to_string(own.type), own.shape, shards.front().label(), to_string(first.type),
             first.shape);
    }
    if (&shard != shards.data() &&
        __builtin_add_overflow(whole.shape[0], own.shape[0], whole.shape.data()))
      refuse("with {}, the shards have more rows than 63 bits count", shard.label());
  }
  return {"the joined shards", {}, whole};
}

void reduce_shards(const Engine& engine, const Problem& problem, const std::vector<Source>& shards,
                   std::vector<formats::NpyFile> others, Results& results,
                   const StreamOptions& options) {
  const Source whole = joined(shards);
  std::optional<Partial> partial =
      others.empty() ? partial_for(engine, problem, whole) : std::nullopt;
  if (!partial) {
    others.insert(others.begin(), copy_of_all(shards));
    return reduce_files(engine, problem, others, results, options);
  }
  std::vector<std::int64_t> origin(whole.tensor.shape.size());
  std::size_t before = 0;
  for (const Source& shard : shards) {
    const formats::NpyFile file = shard.open();
    const auto progress = [&](std::size_t done, std::size_t) {
      options.progress(before + done, buffer_bytes(whole.tensor));
      file.file.release();
    };
    partial->add({origin, {file.tensor}}, {file.data}, {options.chunk_bytes, progress});
    origin[0] += file.tensor.shape[0];
    before += file.data.size();
  }
  partial->finish(std::vector<HostOutput>(results.begin(), results.end()));
}

}  // namespace clfold::cli
