#include "benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "handles.hpp"
#include "spot_check.hpp"
#include "targets/back_ends.hpp"
#include "transformed.hpp"

namespace clfold::checking {
namespace {

using runtime::argument;

/// The bytes of the distinct elements of a tensor.
std::size_t bytes_touched(const TensorDesc& tensor) {
  const View view = View::of(tensor);
  if (!tensor.layout.empty() && view.count() > 0)  // with its padding
    return buffer_bytes(tensor) - static_cast<std::size_t>(tensor.offset) * size_of(tensor.type);
  std::size_t bytes = view.count() == 0 ? 0 : size_of(tensor.type);
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.strides[axis] != 0) bytes *= static_cast<std::size_t>(view.shape[axis]);
  }
  return std::min(bytes, buffer_bytes(tensor));
}

/// The bytes that a call must read and write. Only the rows that segments cover count, and a row
/// that is gathered twice counts twice.
std::size_t bytes_moved(const Reduction& reduction, const std::vector<Bytes>& data) {
  const ReductionDesc& desc = reduction.desc();
  std::vector<TensorDesc> inputs = call_inputs(desc);
  if (desc.segments) {
    const Bytes& offsets = data[desc.input_count()];
    const Type type = desc.segments->type;
    const auto rows = static_cast<std::int64_t>(
        load(type, &offsets[offsets.size() - size_of(type)]) - load(type, offsets.data()));
    const std::size_t rank = broadcast(desc, 0).shape.size();
    const std::size_t axis = rows_axis(desc, rank);
    for (TensorDesc& input : std::span(inputs).first(desc.input_count())) {
      if (input.shape.size() < rank || input.shape[axis] == 1) continue;
      input = {input.type, input.shape};
      input.shape[axis] = rows;
    }
    if (desc.indices) inputs[desc.input_count() + 1].shape = {rows};
  }
  std::size_t bytes = 0;
  for (const TensorDesc& input : inputs) bytes += bytes_touched(input);
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    bytes += bytes_touched(reduction.dst(i)) * (accumulates(desc.output(i).dst) ? 2 : 1);
  return bytes;
}

}  // namespace

Benchmark::Benchmark(Engine engine, bool quick)
    : engine_(std::move(engine)), quick_(quick), sink_(upload(engine_, Bytes(4))) {
  const std::map<std::string_view, std::string> files{
#include "embedded_ceiling.inc"
  };
  runtime::Device& device = device_of(engine_);
  const Shared<Module> module = device.compile(
      for_compiler("#line 1 \"ceiling.cl\"\n" + files.at("ceiling.cl"), engine_.target()));
  nothing_ = device.kernel(module, "nothing");
  read_ = device.kernel(module, engine_.device().target.cpu ? "read_chunks" : "read_interleaved");
  copy_ = device.kernel(module, engine_.device().target.cpu ? "copy_chunks" : "copy_interleaved");
}

/// Plain reads take the first input's copies, or, if those are too short, buffers that repeat them.
void Benchmark::fill_readable(const Rotation& rotation, std::size_t bytes) {
  const std::size_t piece = rotation.data->front().size();
  if (!readable_.empty() && bytes > 0 && readable_.front().bytes >= bytes) return;
  readable_.clear();
  for (const DeviceInputs& copy : rotation.copies)
    readable_.push_back(piece >= bytes ? copy.front() : repeated(engine_, copy.front(), bytes));
}

std::vector<TimedCall> Benchmark::ceilings(const Reduction& reduction, const Rotation& rotation) {
  const bool copies = reduction.desc().alg.applies();
  const std::size_t bytes = bytes_moved(reduction, *rotation.data) / (copies ? 2 : 1);
  fill_readable(rotation, bytes);
  if (copies && written_.bytes < bytes) written_ = repeated(engine_, {}, bytes);
  const Target& target = engine_.device().target;
  const auto group_size = static_cast<std::size_t>(std::min(target.max_group_size, 256));
  std::vector<TimedCall> reads;
  for (const int per_unit : {1, 2, 4, 8, 32, 128}) {
    const auto groups = static_cast<std::size_t>(std::int64_t{per_unit} * target.compute_units);
    reads.emplace_back([=, this](std::size_t i) {
      const void* source = readable_[i % readable_.size()].owner.get();
      const void* sink = (copies ? written_ : sink_).owner.get();
      const std::uint64_t count = bytes;
      const std::array arguments{argument(source), argument(count), argument(sink)};
      (copies ? copy_ : read_)->launch(queue_of(engine_), {arguments, {groups, 1}, group_size});
    });
  }
  return reads;
}

TimedCall Benchmark::ceiling(const Reduction& reduction, const Rotation& rotation) {
  const std::vector<TimedCall> reads = ceilings(reduction, rotation);
  const std::vector<double> times = time_in_turns(engine_, reads, readable_.size(), {5, 2000});
  return *(reads.begin() + (std::ranges::min_element(times) - times.begin()));
}

Measurement Benchmark::time(const Reduction& reduction, const Rotation& rotation,
                            const std::vector<Trial>& trials) {
  const std::size_t bytes = bytes_moved(reduction, *rotation.data);

  // The plain reads take most of the time, so in a quick run a few problems of one size share them.
  constexpr int most_reuses = 16;
  const double scale =
      static_cast<double>(bytes) / static_cast<double>(std::max<std::size_t>(last_read_.bytes, 1));
  const bool copies = reduction.desc().alg.applies();
  const bool reuse = std::exchange(last_was_copy_, copies) == copies && quick_ &&
                     std::abs(scale - 1) < 0.005 && reuses_ < most_reuses;
  reuses_ = reuse ? reuses_ + 1 : 0;
  std::vector<TimedCall> contenders =
      reuse ? std::vector<TimedCall>() : ceilings(reduction, rotation);
  const auto reads = static_cast<std::ptrdiff_t>(contenders.size());
  contenders.emplace_back([&](std::size_t) {
    nothing_->launch(queue_of(engine_), {{}, {1, 1}, 1});
  });
  contenders.emplace_back([&](std::size_t i) { trials[i % trials.size()].enqueue(); });
  const std::vector<double> times =
      time_in_turns(engine_, contenders, trials.size(), quick_ ? Pace{3, 700} : Pace{7, 10000});
  const Measurement measured{
      .bytes = bytes,
      .microseconds = times.back(),
      .ceiling_microseconds = reuse ? scale * last_read_.ceiling_microseconds
                                    : *std::min_element(times.begin(), times.begin() + reads),
      .empty_launch_microseconds = times[times.size() - 2]};
  if (!reuse) last_read_ = measured;
  return measured;
}

std::pair<Measurement, Check> Benchmark::measure(const Problem& problem) {
  const ReductionDesc& desc = problem.desc;
  require_room(engine_, desc);
  if (!inputs_ || !also_serve(*inputs_->data, inputs_made_for_, desc)) {
    readable_.clear();
    inputs_.emplace(engine_, inputs_for(problem, 1));
    inputs_made_for_ = desc;
  }
  const Reduction reduction = engine_.create(desc, problem.pins);
  std::vector<Trial> trials = inputs_->trials(engine_, reduction);
  const Measurement measurement = time(reduction, *inputs_, trials);
  if (inputs_->data->size() > call_inputs(desc).size()) {  // the timed calls have added up
    trials = inputs_->trials(engine_, reduction);
    for (const Trial& trial : trials) trial.enqueue();
  }
  if (quick_) {
    SpotCheck spots(desc, 16);
    return {measurement,
            [spots, values = spots.read(trials.back()), data = inputs_->data]() mutable {
              spots.expect(*data, values);
              return spots.mismatch(values);
            }};
  }
  std::vector<std::vector<Bytes>> results = transformed(trials, &Trial::results);
  return {measurement,
          [engine = engine_, reduction, data = inputs_->data, results = std::move(results)] {
            return judge(engine, reduction, *data, results);
          }};
}

}  // namespace clfold::checking
