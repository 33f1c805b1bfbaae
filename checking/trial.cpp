#include "trial.hpp"

#include <algorithm>
#include <cmath>

#include "families/family.hpp"
#include "handles.hpp"
#include "operators/operators.hpp"
#include "refuse.hpp"
#include "transformed.hpp"

namespace clfold::checking {
namespace {

constexpr std::size_t guard_bytes = 128;

Buffer handle_of(const DeviceBuffer& buffer) { return static_cast<Buffer>(buffer.owner.get()); }

DeviceBuffer allocate(const Engine& engine, std::size_t bytes) {
  const Shared<Buffer> buffer = device_of(engine).allocate(bytes, "a check");
  return {buffer, for_caller(device_of(engine), buffer.get()), bytes};
}

std::vector<Real> elements(const TensorDesc& tensor, std::span<const std::byte> bytes) {
  std::vector<Real> values;
  View::of(tensor).for_each([&](std::int64_t offset) {
    const auto at = static_cast<std::size_t>(tensor.offset + offset);
    for (std::size_t part = 0; part < parts_of(tensor.type); ++part)
      values.push_back(load(tensor.type, &bytes[at * size_of(tensor.type)], part));
  });
  return values;
}

std::string find_difference(const Reduction& reduction, std::size_t output, const Bytes& other,
                            const Buffers& results) {
  const TensorDesc& dst = reduction.dst(output);
  const std::vector<Real> expected = elements(dst, other);
  const KeyOutput& key = reduction.plan().phases.back().config.outputs[output];
  const bool rounds = checking::is_float(key.acc_type) || !key.post_ops.empty();
  const Real tolerance = rounds ? tolerance_between_orders(expected) : 0;
  for (const std::span<const std::byte> result : results) {
    const std::vector<Real> actual = elements(dst, result);
    for (std::size_t n = 0; n < actual.size(); ++n) {
      if (actual[n] == expected[n] || std::abs(actual[n] - expected[n]) <= tolerance ||
          (std::isnan(actual[n]) && std::isnan(expected[n]))) {
        continue;
      }
      return fmt::format(
          "element {1} of {0} is {2}, but {3} in another order; combine must be associative and "
          "commutative",
          reduction.desc().output(output).alg.name(), n, to_text(actual[n], dst.type),
          to_text(expected[n], dst.type));
    }
  }
  return "";
}

/// The same reduction by a kernel that folds in another order; or in the same order, if the engine
/// may not compile another kernel.
Reduction in_another_order(const Engine& engine, const Reduction& reduction) {
  const KernelConfig& key = reduction.plan().phases.front().config;
  const Work work = reduction.desc().alg.applies() ? Work::applies : Work::folds;
  const Pins pins = selects(reduction.desc().alg)
                        ? Pins{.schedule = Schedule::select_teams, .full_unroll_factor = 8}
                        : Pins{.schedule = pinnable(key.grouping, work, &engine.target()).front(),
                               .vect_size = 1,
                               .full_unroll_factor = 3};
  try {
    return engine.create(reduction.desc(), pins);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_precompiled) throw;
    return reduction;
  }
}

}  // namespace

Real tolerance_between_orders(std::span<const Real> results) {
  Real largest = 0;
  for (const Real value : results)
    largest = std::max(largest, std::isfinite(value) ? std::abs(value) : 0);
  return largest / 100;
}

void require_room(const Engine& engine, const ReductionDesc& desc) {
  std::size_t bytes = 0;
  for (const TensorDesc& input : call_inputs(desc)) bytes = std::max(bytes, buffer_bytes(input));
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    bytes = std::max(bytes, buffer_bytes(destination(desc, i)) + 2 * guard_bytes);
  if (bytes <= engine.device().max_buffer_bytes) return;
  fail(ErrorCode::out_of_memory, "it needs a buffer of {} bytes, but the largest on {} has {}",
       bytes, engine.device().name, engine.device().max_buffer_bytes);
}

DeviceBuffer upload(const Engine& engine, std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  DeviceBuffer buffer = allocate(engine, bytes.size());
  device_of(engine).write(queue_of(engine), handle_of(buffer), 0, bytes);
  device_of(engine).finish(queue_of(engine));
  return buffer;
}

DeviceBuffer repeated(const Engine& engine, const DeviceBuffer& piece, std::size_t bytes) {
  DeviceBuffer buffer = allocate(engine, bytes);
  for (std::size_t filled = 0, size = piece.bytes; size > 0 && filled < bytes;
       size = filled += size) {
    device_of(engine).copy(queue_of(engine), handle_of(filled == 0 ? piece : buffer),
                           handle_of(buffer), filled, std::min(size, bytes - filled));
  }
  device_of(engine).finish(queue_of(engine));
  return buffer;
}

DeviceInputs upload_all(const Engine& engine, const std::vector<Bytes>& inputs) {
  return transformed(inputs, [&](const Bytes& input) { return upload(engine, input); });
}

GuardedDestination::GuardedDestination(const Engine& engine, TensorDesc dst)
    : engine_(engine), dst_(std::move(dst)) {
  const std::size_t bytes = buffer_bytes(dst_) + 2 * guard_bytes;
  const Bytes piece(std::min<std::size_t>(bytes, 1 << 20), poison);
  buffer_ = repeated(engine, upload(engine, piece), bytes);
}

Real GuardedDestination::element(std::int64_t number) const {
  const std::size_t size = size_of(dst_.type);
  const auto at = static_cast<std::size_t>(dst_.offset + View::of(dst_).offset(number));
  Bytes bytes(size);
  device_of(engine_).read(queue_of(engine_), handle_of(buffer_), guard_bytes + at * size, bytes,
                          {});
  return load(dst_.type, bytes.data());
}

void GuardedDestination::fill(const DeviceBuffer& values) const {
  if (values.bytes > 0)
    device_of(engine_).copy(queue_of(engine_), handle_of(values), handle_of(buffer_), guard_bytes,
                            buffer_bytes(dst_));
}

Memory GuardedDestination::memory() const { return buffer_.from(guard_bytes); }

Bytes GuardedDestination::read(Stream stream) const {
  Bytes all(buffer_bytes(dst_) + 2 * guard_bytes);
  engine_.wait(stream);
  device_of(engine_).read(queue_of(device_of(engine_), stream), handle_of(buffer_), 0, all, {});
  Bytes result(all.begin() + guard_bytes, all.end() - guard_bytes);
  const auto size = static_cast<std::int64_t>(size_of(dst_.type));
  const bool dense = !dst_.layout.empty() && !result.empty();
  View::of(dst_).for_each([&](std::int64_t offset) {
    std::fill_n(all.begin() + guard_bytes + (dst_.offset + offset) * size, size,
                dense ? std::byte{0} : poison);
  });
  for (auto at = all.begin() + guard_bytes + dst_.offset * size;
       dense && at < all.end() - guard_bytes; ++at) {
    if (std::exchange(*at, poison) != std::byte{0})
      throw std::runtime_error("the destination's padding is not all zeros");
  }
  if (!std::ranges::all_of(all, [](std::byte byte) { return byte == poison; })) {
    throw std::runtime_error("a byte outside the destination's elements was written");
  }
  return result;
}

Trial::Trial(const Engine& engine, Reduction reduction, DeviceInputs inputs)
    : reduction_(std::move(reduction)), stream_(engine.own_stream()), inputs_(std::move(inputs)) {
  const ReductionDesc& desc = reduction_.desc();
  std::size_t next = call_inputs(desc).size();
  for (std::size_t i = 0; i < next; ++i) arguments_.inputs.emplace_back(inputs_.at(i).memory);
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    arguments_.outputs.push_back(outputs_.emplace_back(engine, reduction_.dst(i)).memory());
    if (accumulates(desc.output(i).dst)) outputs_.back().fill(inputs_.at(next++));
  }
}

std::vector<Bytes> Trial::results() const {
  return transformed(outputs_, [&](const GuardedDestination& each) { return each.read(stream_); });
}

std::vector<Bytes> run_guarded(const Engine& engine, const Reduction& reduction,
                               const std::vector<Bytes>& inputs) {
  const Trial trial(engine, reduction, upload_all(engine, inputs));
  trial.enqueue();
  return trial.results();
}

std::string judge(const Engine& engine, const Reduction& reduction,
                  const std::vector<Bytes>& inputs, const std::vector<std::vector<Bytes>>& runs) {
  const ReductionDesc& desc = reduction.desc();
  if (desc.order != Order::any && std::ranges::count(runs, runs.front()) < std::ssize(runs))
    return "two runs gave different bits";
  std::vector<Bytes> other;
  for (std::size_t i = 0; i < desc.output_count() && !reduction.plan().phases.empty(); ++i) {
    Buffers results;
    for (const std::vector<Bytes>& run : runs) results.emplace_back(run[i]);
    const bool known = has_reference(desc.output(i).alg);
    if (!known && other.empty())
      other = run_guarded(engine, in_another_order(engine, reduction), inputs);
    std::string mismatch = known ? find_mismatch(desc, {inputs.begin(), inputs.end()}, results, i)
                                 : find_difference(reduction, i, other[i], results);
    if (!mismatch.empty()) return mismatch;
  }
  return "";
}

std::string verify(const Engine& engine, const Reduction& reduction,
                   const std::vector<Bytes>& inputs) {
  Trial in_dirt(engine, reduction, upload_all(engine, inputs));
  const GuardedDestination workspace(
      engine, {Type::u8, {static_cast<std::int64_t>(reduction.workspace_bytes())}});
  in_dirt.use(workspace.memory());
  in_dirt.enqueue();
  static_cast<void>(workspace.read(engine.own_stream()));
  return judge(engine, reduction, inputs,
               {run_guarded(engine, reduction, inputs), in_dirt.results(),
                run_guarded(engine, reduction, inputs)});
}

std::string verify(const Engine& engine, const Reduction& reduction, std::uint64_t seed) {
  require_room(engine, reduction.desc());
  return verify(engine, reduction, random_inputs(reduction.desc(), seed));
}

}  // namespace clfold::checking
