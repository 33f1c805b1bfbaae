#include "timing.hpp"

#include <algorithm>
#include <chrono>

#include "handles.hpp"
#include "transformed.hpp"

namespace clfold::checking {
namespace {

double time_calls(const Engine& engine, const TimedCall& call, std::size_t calls) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < calls; ++i) call(i);
  engine.wait(engine.own_stream());
  const std::chrono::duration<double, std::micro> elapsed =
      std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(calls);
}

}  // namespace

Rotation::Rotation(const Engine& engine, std::vector<Bytes> inputs)
    : data(std::make_shared<const std::vector<Bytes>>(std::move(inputs))) {
  constexpr std::size_t beyond_any_cache = 500 << 20;
  std::size_t bytes = 1;
  for (const Bytes& input : *data) bytes += input.size();
  copies.resize(std::clamp<std::size_t>(beyond_any_cache / bytes + 1, 2, 8));
  for (DeviceInputs& copy : copies) copy = upload_all(engine, *data);
}

std::vector<Trial> Rotation::trials(const Engine& engine, const Reduction& reduction) const {
  return transformed(copies,
                     [&](const DeviceInputs& copy) { return Trial(engine, reduction, copy); });
}

PinnedCopy::PinnedCopy(Engine engine, std::size_t bytes)
    : engine_(std::move(engine)),
      host_(device_of(engine_).allocate_pinned(queue_of(engine_), bytes)),
      buffer_(upload(engine_, {host(), bytes})) {}

void PinnedCopy::enqueue() const {
  device_of(engine_).write(queue_of(engine_), static_cast<Buffer>(buffer_.owner.get()), 0,
                           {host(), buffer_.bytes});
}

std::vector<double> time_in_turns(const Engine& engine, const std::vector<TimedCall>& contenders,
                                  std::size_t copies, Pace pace) {
  std::vector<std::size_t> calls;
  for (const TimedCall& call : contenders) {
    time_calls(engine, call, copies);  // some drivers compile at the first launch
    const double turn =
        std::max(time_calls(engine, call, copies) * static_cast<double>(copies), 10.0);
    calls.push_back(copies * (1 + static_cast<std::size_t>(pace.round_microseconds / turn)));
  }
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < pace.rounds; ++round) {
    for (std::size_t c = 0; c < contenders.size(); ++c)
      times[c].push_back(time_calls(engine, contenders[c], calls[c]));
  }
  return transformed(times, [](std::vector<double> each) {
    std::ranges::sort(each);
    return each[each.size() / 2];
  });
}

}  // namespace clfold::checking
