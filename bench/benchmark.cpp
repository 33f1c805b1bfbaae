#include "benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "view.hpp"

namespace clfold::bench {
namespace {

using support::require;

constexpr std::size_t rotation_bytes = 512 << 20;  // well beyond any cache
constexpr std::size_t most_inputs = 8;
constexpr std::size_t rounds = 7;
constexpr double round_microseconds = 10000;

/// The bytes of the distinct elements of a tensor.
std::size_t bytes_touched(const TensorDesc& tensor) {
  const support::View view = support::View::of(tensor);
  std::size_t bytes = view.count() == 0 ? 0 : size_of(tensor.type);
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.strides[axis] != 0) bytes *= static_cast<std::size_t>(view.shape[axis]);
  }
  return std::min(bytes, buffer_bytes(tensor));
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

Benchmark::Benchmark(Engine engine)
    : engine_(std::move(engine)),
      queue_(engine_.queue(), true),
      sink_(support::upload(engine_, support::Bytes(4))) {
  const std::map<std::string_view, std::string> files{
#include "embedded_benchmarks.inc"
  };
  const cl::Program program(cl::Context(engine_.context(), true), files.at("ceiling.cl"));
  require(program.build("-w"), "building the plain read");
  nothing_ = cl::Kernel(program, "nothing");
  read_ = cl::Kernel(program, engine_.device().target.cpu ? "read_chunks" : "read_interleaved");
}

std::vector<Benchmark::Call> Benchmark::plain_reads(const std::vector<cl::Buffer>& inputs,
                                                    std::size_t bytes) {
  const Target& target = engine_.device().target;
  const auto group_size = static_cast<std::size_t>(std::min(target.max_group_size, 256));
  std::vector<Call> reads;
  for (const int per_unit : {1, 2, 4, 8, 32, 128}) {
    const std::size_t work_items =
        group_size * static_cast<std::size_t>(per_unit * target.compute_units);
    reads.emplace_back([=, this, &inputs](std::size_t i) {
      read_.setArg(0, inputs[i % inputs.size()]);
      read_.setArg(1, cl_ulong{bytes});
      read_.setArg(2, sink_);
      require(queue_.enqueueNDRangeKernel(read_, cl::NullRange, work_items, group_size),
              "launching the plain read");
    });
  }
  return reads;
}

double Benchmark::time_calls(const Call& call, std::size_t calls) const {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < calls; ++i) call(i);
  require(queue_.finish(), "running a kernel");
  const std::chrono::duration<double, std::micro> elapsed =
      std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(calls);
}

Measurement Benchmark::measure(const Reduction& reduction) {
  support::require_room(engine_, reduction);
  const ReductionDesc& desc = reduction.desc();
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < desc.input_count(); ++i) bytes += bytes_touched(desc.input(i));
  for (std::size_t i = 0; i < desc.output_count(); ++i) bytes += bytes_touched(reduction.dst(i));
  const std::vector<support::Bytes> data = support::random_inputs(desc, 1, bytes);
  const std::size_t copies =
      std::clamp<std::size_t>(rotation_bytes / (data[0].size() + 1) + 1, 2, most_inputs);
  std::vector<support::Trial> trials;
  std::vector<cl::Buffer> inputs;
  inputs.reserve(copies);
  for (std::size_t i = 0; i < copies; ++i)
    inputs.push_back(trials.emplace_back(engine_, reduction, data).first_input());

  std::vector<Call> contenders = plain_reads(inputs, bytes);
  const auto reads = static_cast<std::ptrdiff_t>(contenders.size());
  contenders.emplace_back([&](std::size_t) {
    require(queue_.enqueueNDRangeKernel(nothing_, cl::NullRange, 1, 1),
            "launching an empty kernel");
  });
  contenders.emplace_back([&](std::size_t i) { trials[i % copies].enqueue(); });

  // The contenders take turns, so that a drift in the machine's speed touches all alike.
  std::vector<std::size_t> calls;
  for (const Call& call : contenders) {
    static_cast<void>(time_calls(call, copies));  // some drivers compile at the first launch
    const double rotation = time_calls(call, copies) * static_cast<double>(copies);
    calls.push_back(copies *
                    (1 + static_cast<std::size_t>(round_microseconds / std::max(rotation, 10.0))));
  }
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t c = 0; c < contenders.size(); ++c) {
      times[c].push_back(time_calls(contenders[c], calls[c]));
    }
  }

  std::vector<std::vector<support::Bytes>> results(copies);
  std::ranges::transform(trials, results.begin(), &support::Trial::results);
  const std::string mismatch = support::judge(engine_, reduction, data, results);
  if (!mismatch.empty()) throw std::runtime_error(mismatch);

  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return {.bytes = bytes,
          .microseconds = medians.back(),
          .ceiling_microseconds = *std::min_element(medians.begin(), medians.begin() + reads),
          .empty_launch_microseconds = medians[medians.size() - 2]};
}

}  // namespace clfold::bench
