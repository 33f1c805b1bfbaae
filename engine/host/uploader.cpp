#include "host/uploader.hpp"

#include <algorithm>
#include <cstring>

namespace clfold {
namespace {

/// On an H100's host, 12 threads reach 86% or more of the speed of a memcpy on all 16. A thread is
/// not worth starting for less than a few MiB.
std::size_t threads_for(std::size_t total_bytes) {
  const std::size_t most = std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
  return std::min(total_bytes / (4 << 20) + 1, most);
}

}  // namespace

Uploader::Uploader(detail::EngineState& engine, std::size_t total_bytes)
    : engine_(engine),
      queue_(engine.device->make_queue()),
      stage_bytes_(std::min<std::size_t>(32 << 20, engine.info.max_buffer_bytes)),
      threads_(threads_for(total_bytes)),
      together_(static_cast<std::ptrdiff_t>(threads_)) {
  {
    const std::scoped_lock lock(engine.stages_mutex);
    stages_.swap(engine.spare_stages);
  }
  for (std::shared_ptr<std::byte>& stage : stages_) {
    if (!stage) stage = engine.device->allocate_pinned(queue_.get(), stage_bytes_);
  }
}

Uploader::~Uploader() {
  piece_ = {};
  static_cast<void>(together_.arrive(static_cast<std::ptrdiff_t>(threads_ - helpers_.size())));
  engine_.device->drain(queue_.get());
  const std::scoped_lock lock(engine_.stages_mutex);
  stages_.swap(engine_.spare_stages);
}

void Uploader::copy_share(std::size_t thread) const {
  const std::size_t begin = piece_.size() * thread / threads_;
  const std::size_t end = piece_.size() * (thread + 1) / threads_;
  std::memcpy(stages_[0].get() + begin, piece_.data() + begin, end - begin);
}

void Uploader::help(std::size_t thread) {
  for (together_.arrive_and_wait(); !piece_.empty(); together_.arrive_and_wait()) {
    copy_share(thread);
    together_.arrive_and_wait();
  }
}

Shared<Event> Uploader::upload(std::span<const std::byte> bytes, Buffer buffer) {
  while (helpers_.size() + 1 < threads_)
    helpers_.emplace_back(&Uploader::help, this, helpers_.size() + 1);
  runtime::Device& device = *engine_.device;
  for (std::size_t done = 0; done < bytes.size(); done += stage_bytes_) {
    std::swap(stages_[0], stages_[1]);
    std::swap(sent_[0], sent_[1]);
    if (sent_[0]) device.wait(sent_[0].get());
    piece_ = bytes.subspan(done, std::min(stage_bytes_, bytes.size() - done));
    together_.arrive_and_wait();
    copy_share(0);
    together_.arrive_and_wait();
    sent_[0] = device.write(queue_.get(), buffer, done, {stages_[0].get(), piece_.size()});
    device.flush(queue_.get());
  }
  return sent_[0];
}

}  // namespace clfold
