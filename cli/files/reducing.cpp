#include "files/reducing.hpp"

#include "host/reference.hpp"
#include "refuse.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

/// What a destination that accumulates starts from.
checking::Bytes earlier_result(const std::vector<std::string>& names, std::size_t output,
                               const TensorDesc& dst) {
  if (names.empty()) refuse("the post-op sum adds to an earlier result; name its file with -o");
  const formats::NpyFile file = within("the post-op sum", [&] {
    return formats::read_npy(names[output], dst.type == Type::bf16 || dst.type == Type::f8_e4m3 ||
                                                    dst.type == Type::f8_e5m2
                                                ? std::optional(dst.type)
                                                : std::nullopt);
  });
  if (file.tensor.type != dst.type)
    refuse("the post-op sum adds to {0}, which holds {1}, not {2}; say --dst-type {1}",
           names[output], to_string(file.tensor.type), to_string(dst.type));
  if (file.tensor.shape != stored_shape(dst) || !file.tensor.strides.empty())
    refuse("the post-op sum needs {} to have shape {}, in C order", names[output],
           stored_shape(dst));
  return {file.data.begin(), file.data.end()};
}

}  // namespace

TensorDesc stored_result(const ReductionDesc& desc, std::size_t output) {
  const TensorDesc dst = destination(desc, output);
  return {dst.type, stored_shape(dst)};
}

Results empty_results(const ReductionDesc& desc, const std::vector<std::string>& names) {
  Results results(desc.output_count());
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (checking::accumulates(desc.output(i).dst))
      results[i] = earlier_result(names, i, destination(desc, i));
    results[i].resize(buffer_bytes(destination(desc, i)));
  }
  return results;
}

std::vector<formats::NpyFile> other_inputs(const Problem& problem) {
  std::vector<std::string_view> lists = checking::list_names(problem.desc);
  if (problem.desc.where) lists.insert(lists.begin(), "where");
  const std::size_t sources = 1 + problem.desc.more_inputs.size();
  std::vector<formats::NpyFile> files;
  for (const std::size_t count = call_inputs(problem.desc).size();
       sources + files.size() < count;) {
    const auto file = problem.files.find(sources + files.size());
    if (file == problem.files.end() && files.size() < lists.size())
      refuse("--{} needs a .npy file of its values", lists[files.size()]);
    if (file == problem.files.end())
      refuse("a post-op needs a file of its tensor, as in add:bias.npy");
    files.push_back(formats::read_npy(file->second));
  }
  return files;
}

void reduce_files(const Engine& engine, const Problem& problem,
                  const std::vector<formats::NpyFile>& inputs, Results& results,
                  const StreamOptions& options) {
  const auto progress = [&](std::size_t done, std::size_t total) {
    options.progress(done, total);
    for (const formats::NpyFile& input : inputs) input.file.release();
  };
  engine.stream(problem.desc,
                transformed(inputs, [](const auto& file) { return HostInput(file.data); }),
                {results.begin(), results.end()}, {options.chunk_bytes, progress}, problem.pins);
}

}  // namespace clfold::cli
