// clfold as one of the contenders. Its results are held against the host reference too.
#include "benchmark.hpp"
#include "peer.hpp"
#include "spot_check.hpp"

#ifdef CLFOLD_HAS_CUDA
#include <cuda_runtime_api.h>

namespace {

/// Microseconds a call, in a graph of as many calls as the peers' graphs have.
double time_replayed(const clfold::Engine& engine,
                     const std::vector<clfold::checking::Trial>& trials, std::int64_t bytes) {
  const std::size_t calls = bytes > 1 << 26 ? 8 : 64;
  cudaStream_t stream = engine.own_stream().cuda();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (std::size_t i = 0; i < calls; ++i) trials[i % trials.size()].enqueue();
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess ||
      cudaGraphInstantiate(&ready, graph, 0) != cudaSuccess)
    throw std::runtime_error("the calls could not be captured");
  const double microseconds =
      time_queued([&](int) { cudaGraphLaunch(ready, stream); }, [&] { engine.wait(stream); });
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  return microseconds / static_cast<double>(calls);
}

}  // namespace
#endif

double time_peer(PeerCase& problem) {
  using namespace clfold;
  static const Engine& engine =
      *new Engine({.tuning = Tuning()});  // the driver may be gone by the time this is unloaded
  const Problem parsed = parse_problems(problem.json).front();
  const Reduction reduction = engine.create(parsed.desc, parsed.pins);
  const auto* src = static_cast<const std::byte*>(problem.src);
  std::vector<checking::Bytes> inputs;
  inputs.emplace_back(src, src + problem.src_bytes);
  checking::Rotation rotation(engine, std::move(inputs));
  rotation.copies.resize(2);  // as for the peers
  const std::vector<checking::Trial> trials = rotation.trials(engine, reduction);
  const checking::Measurement measured =
      checking::Benchmark(engine, false).time(reduction, rotation, trials);

  checking::SpotCheck spots(parsed.desc, 64);
  spots.expect(*rotation.data, {});
  if (const std::string wrong = spots.mismatch(spots.read(trials[0])); !wrong.empty())
    throw std::runtime_error(wrong);
  const checking::Bytes dst = trials[0].results()[0];
  const Type type = reduction.dst().type;
  for (std::size_t i = 0; i < dst.size() / size_of(type); ++i)
    problem.results[i] = static_cast<double>(checking::load(type, &dst[i * size_of(type)]));
  problem.ceiling_microseconds = measured.ceiling_microseconds;
#ifdef CLFOLD_HAS_CUDA
  if (engine.target().dialect == Dialect::cuda)
    return time_replayed(engine, trials, problem.src_bytes);
#endif
  return measured.microseconds;
}

/// For the report.
extern "C" __attribute__((visibility("default"))) const char* peer_device() {
  static const std::string text = [] {
    const clfold::DeviceInfo device = clfold::Engine().device();
    return device.kind + ": " + device.name + ", " + device.platform + " " + device.driver;
  }();
  return text.c_str();
}
