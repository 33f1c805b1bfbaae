#include "host/whole_outputs.hpp"

#include "host/counting.hpp"
#include "host/host_call.hpp"
#include "host/tiles.hpp"

namespace clfold {
namespace {

/// Each tile of columns touches every row of a file, so larger tiles mean fewer passes over it.
constexpr std::size_t usual_tile_bytes = 1 << 30;

struct TiledCall {
  const std::shared_ptr<detail::EngineState>& engine;
  const CheckedDesc& problem;
  const std::vector<HostInput>& inputs;
  const std::vector<HostOutput>& outputs;

  void run(const ReductionDesc& desc, const std::vector<HostInput>& its_inputs,
           const Pins& pins) const {
    run_on_host(*detail::ReductionState::make(engine, check(desc), pins), {}, its_inputs, outputs);
  }

  void send_tile(const Box& results, const Pins& pins) const {
    ReductionDesc tile = tile_of(problem.desc, problem, results);
    std::vector<HostInput> parts = inputs;
    std::array<std::vector<std::byte>, most_inputs> packed;
    for (std::size_t i = 0; i < tile.input_count(); ++i)
      parts[i] = compact(input_of(tile, i), inputs[i].bytes(), packed.at(i));
    run(tile, parts, pins);
  }

  /// The host finds the two elements around each quantile. The device then interpolates and applies
  /// post-ops, so that the result is that of a call that does not stream.
  void count_output(const Box& result, const std::function<void(double)>& progress) const {
    const ReductionDesc& desc = problem.desc;
    const std::span<const std::byte> mask = inputs[desc.where ? 1 : 0].bytes();
    std::int64_t value = 0;
    for (const Neighbours& found :
         find_neighbours(tile_of(desc, problem, result), inputs[0].bytes(), mask, progress)) {
      Box one = result;
      if (added_axis(desc)) {
        one.origin.push_back(value++);
        one.shape.push_back(1);
      }
      ReductionDesc last = tile_of(desc, problem, one);
      last.where.reset();
      if (desc.q) last.q = desc.q->is_list() ? Quantiles::list({found.q}) : Quantiles(found.q);
      last.src = {desc.src.type, std::vector<std::int64_t>(problem.shape.size(), 1)};
      last.src.shape.at(static_cast<std::size_t>(std::countr_zero(problem.reduced.to_ulong()))) =
          static_cast<std::int64_t>(found.elements.size() / size_of(desc.src.type));
      std::vector<HostInput> parts{found.elements};
      parts.insert(parts.end(), inputs.begin() + static_cast<std::ptrdiff_t>(desc.input_count()),
                   inputs.end());
      run(last, parts, {});
    }
  }
};

}  // namespace

void stream_whole_outputs(const std::shared_ptr<detail::EngineState>& engine,
                          const CheckedDesc& problem, const std::vector<HostInput>& inputs,
                          const std::vector<HostOutput>& outputs, const StreamOptions& options,
                          const Pins& pins) {
  if (!problem.has_results()) return;
  const TensorDesc results = results_of(problem);
  const std::size_t total =
      static_cast<std::size_t>(Box{{}, problem.shape}.volume()) * element_bytes_of(problem.desc);
  const std::size_t output_bytes =
      total / static_cast<std::size_t>(Box{{}, results.shape}.volume());
  // A tile's view may span twice its bytes, and its workspace takes some more.
  const std::size_t most = std::min<std::size_t>(
      options.chunk_bytes > 0 ? options.chunk_bytes : SIZE_MAX, engine->info.max_buffer_bytes / 4);
  const bool counted = output_bytes > most && problem.reduced.any();
  const Operator& alg = problem.desc.alg;
  if (counted && (alg.applies() || !alg.map().empty())) {
    refuse("{}{} needs all {} bytes of an output on the device at once, but a chunk has {}",
           alg.name(), alg.applies() ? "" : " over a map", output_bytes, most);
  }
  const std::size_t result_bytes =
      size_of(results.type) *
      (alg.applies() ? output_bytes / element_bytes_of(problem.desc)
                     : static_cast<std::size_t>(added_axis(problem.desc).value_or(1)));
  const std::size_t fitting =
      std::min(most, usual_tile_bytes) / std::max(output_bytes, result_bytes);
  const Boxes tiles(results, static_cast<std::int64_t>(fitting));
  const TiledCall call{engine, problem, inputs, outputs};
  std::size_t done = 0;
  for (std::int64_t number = 0; number < tiles.count(); ++number) {
    const Box tile = tiles.at(number);
    const std::size_t bytes = static_cast<std::size_t>(tile.volume()) * output_bytes;
    const auto progress = [&](double share) {
      if (options.progress && share < 1)
        options.progress(done + static_cast<std::size_t>(share * static_cast<double>(bytes)),
                         total);
    };
    progress(0);
    if (counted) {
      call.count_output(tile, progress);
    } else {
      call.send_tile(tile, pins);
    }
    done += bytes;
  }
  if (options.progress) options.progress(total, total);
}

}  // namespace clfold
