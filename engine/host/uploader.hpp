// Copies the host's memory to a device. A driver copies ordinary memory on one thread, at a
// fraction of the link's speed, so here several threads copy it to pinned memory first.
#pragma once

#include <barrier>
#include <thread>

#include "state.hpp"

namespace clfold {

class Uploader {
 public:
  /// `total_bytes` is about what all the calls will copy, and decides the number of threads.
  Uploader(detail::EngineState& engine, std::size_t total_bytes);
  ~Uploader();
  Uploader(const Uploader&) = delete;
  Uploader& operator=(const Uploader&) = delete;

  /// The bytes are read before this returns, and are in the buffer once the event is complete.
  Shared<Event> upload(std::span<const std::byte> bytes, Buffer buffer);

 private:
  void copy_share(std::size_t thread) const;
  void help(std::size_t thread);

  detail::EngineState& engine_;
  Shared<Queue> queue_;
  std::array<std::shared_ptr<std::byte>, 2> stages_;  ///< one fills while the other is sent
  std::array<Shared<Event>, 2> sent_;
  std::span<const std::byte> piece_;  ///< what the threads copy next; empty to stop them
  std::size_t stage_bytes_;
  std::size_t threads_;
  std::barrier<> together_;
  std::vector<std::jthread> helpers_;
};

}  // namespace clfold
