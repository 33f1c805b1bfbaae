// The host's time for one enqueue through CUDA, beside a bare cuLaunchKernel of a kernel with no
// arguments. Each round is short enough never to wait for room in the stream.
#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "trial.hpp"

int main() try {
  using namespace clfold;
  const Engine engine({.device = "cuda:0", .tuning = Tuning()});
  const Reduction sum = engine.create({.src = {Type::f32, {1 << 18}}});
  const checking::DeviceBuffer src = checking::upload(engine, checking::Bytes(4 << 18));
  const checking::GuardedDestination dst(engine, sum.dst());
  const Arguments arguments{.inputs = {src.memory},
                            .outputs = {dst.memory()},
                            .workspace = engine.workspace(sum.workspace_bytes())};
  const Program program = engine.build({.source = "kernel void nothing(void) {}"});
  CUcontext context = nullptr;
  CUfunction nothing = nullptr;
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  if (cuModuleGetFunction(&nothing, program.cuda_module(), "nothing") != CUDA_SUCCESS) return 1;
  CUstream stream = engine.own_stream().cuda();

  const std::vector<std::pair<const char*, std::function<void()>>> contenders{
      {"cuLaunchKernel",
       [&] { cuLaunchKernel(nothing, 1, 1, 1, 256, 1, 1, 0, stream, nullptr, nullptr); }},
      {"enqueue with a Workspace", [&] { sum.enqueue(stream, arguments); }},
      {"enqueue with none", [&] { sum.enqueue(stream, src.memory, arguments.outputs[0]); }}};
  constexpr int calls = 200;
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < 101 * contenders.size(); ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) contenders[round % contenders.size()].second();
    const std::chrono::duration<double, std::micro> elapsed =
        std::chrono::steady_clock::now() - start;
    times[round % contenders.size()].push_back(elapsed.count() / calls);
    engine.wait(stream);
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::ranges::sort(times[i]);
    fmt::print("{}: {:.2f} us\n", contenders[i].first, times[i][times[i].size() / 2]);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
