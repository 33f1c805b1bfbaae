// clfold as one of the contenders. Its results are held against the host reference too.
#include "benchmark.hpp"
#include "peer.hpp"
#include "spot_check.hpp"

#ifdef CLFOLD_HAS_CUDA
#include <cuda_runtime_api.h>

namespace {

/// Times a graph of as many calls as the peers' graphs have.
void time_replayed(PeerCase& problem, const clfold::Engine& engine,
                   const std::vector<clfold::checking::Trial>& trials) {
  problem.calls_at_once = problem.src_bytes > 1 << 26 ? 8 : 64;
  cudaStream_t stream = engine.own_stream().cuda();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < problem.calls_at_once; ++i) trials[i % 2 == 0 ? 0 : 1].enqueue();
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess ||
      cudaGraphInstantiate(&ready, graph, 0) != cudaSuccess)
    throw std::runtime_error("the calls could not be captured");
  time_queued(
      problem, [&](int) { cudaGraphLaunch(ready, stream); }, [&] { engine.wait(stream); });
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
}

}  // namespace
#endif

void time_peer(PeerCase& problem) {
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
  const auto take_turns = [&](const checking::TimedCall& call) {
    time_queued(problem, call, [] { engine.wait(engine.own_stream()); });
  };
  if (problem.is("ceiling"))
    return take_turns(checking::Benchmark(engine, false).ceiling(reduction, rotation));
#ifdef CLFOLD_HAS_CUDA
  if (engine.target().dialect == Dialect::cuda) time_replayed(problem, engine, trials);
#endif
  if (engine.target().dialect != Dialect::cuda)
    take_turns([&](std::size_t turn) { trials[turn].enqueue(); });

  checking::SpotCheck spots(parsed.desc, 64);
  spots.expect(*rotation.data, {});
  if (const std::string wrong = spots.mismatch(spots.read(trials[0])); !wrong.empty())
    throw std::runtime_error(wrong);
  const checking::Bytes dst = trials[0].results()[0];
  const Type type = reduction.dst().type;
  for (std::size_t i = 0; i < std::min<std::size_t>(dst.size() / size_of(type), 1 << 22); ++i)
    problem.results[i] = static_cast<double>(checking::load(type, &dst[i * size_of(type)]));
}

/// For the report.
extern "C" __attribute__((visibility("default"))) const char* peer_device() {
  static const std::string text = [] {
    const clfold::DeviceInfo device = clfold::Engine().device();
    return device.kind + ": " + device.name + ", " + device.platform + " " + device.driver;
  }();
  return text.c_str();
}
