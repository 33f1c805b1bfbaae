// Reductions on CUDA's pointers and streams, first directly and then from a graph.
#include <cuda_runtime_api.h>

#include <clfold/clfold.hpp>
#include <iostream>
#include <vector>

int main() {
  if (clfold::cuda_devices().empty()) return 77;  // which the tests report as skipped
  std::vector<float> values(1000UL * 256, 1);
  const std::size_t bytes = values.size() * sizeof(float);
  void* matrix = nullptr;
  void* means = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&matrix, bytes);
  cudaMalloc(&means, 256 * sizeof(float));
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(matrix, values.data(), bytes, cudaMemcpyHostToDevice, stream);

  const clfold::Engine engine({.device = "cuda:0"});
  const clfold::Reduction mean = engine.create(
      {.alg = clfold::Alg::mean, .src = {clfold::Type::f32, {1000, 256}}, .axes = {0}});
  mean.enqueue(stream, clfold::Memory::pointer(matrix), clfold::Memory::pointer(means));

  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  mean.enqueue(stream, clfold::Memory::pointer(matrix), clfold::Memory::pointer(means));
  cudaStreamEndCapture(stream, &graph);

  cudaGraphExec_t ready = nullptr;
  cudaGraphInstantiate(&ready, graph, 0);
  values.assign(values.size(), 3);
  cudaMemcpyAsync(matrix, values.data(), bytes, cudaMemcpyHostToDevice, stream);
  cudaGraphLaunch(ready, stream);
  const auto total = engine.create({.src = {clfold::Type::f32, {256}}})
                         .read<float>(stream, clfold::Memory::pointer(means));
  std::cout << total << '\n';
  return total == 3 * 256 ? 0 : 1;
}
