#pragma once

#include <cstdint>
#include <future>
#include <list>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace clfold {

/// A thread-safe map that keeps the most recently used values. A value is made once however many
/// threads ask for it, different keys are made side by side, and a failure is not remembered.
template <class Key, class Value>
class MemoryCache {
 public:
  explicit MemoryCache(std::size_t capacity) : capacity_(capacity) {}

  /// From now on the key's value, once it is made, stays and does not count towards the capacity.
  void keep(const Key& key) {
    const std::scoped_lock lock(mutex_);
    kept_.insert(key);
  }

  template <class Make>
  Value get(const Key& key, Make make) {
    std::unique_lock lock(mutex_);
    if (const auto found = index_.find(key); found != index_.end()) {
      ++hits_;
      entries_.splice(entries_.begin(), entries_, found->second);
      const std::shared_future<Value> value = found->second->second;
      lock.unlock();
      return value.get();
    }
    std::promise<Value> promise;
    entries_.emplace_front(key, promise.get_future());
    index_.emplace(key, entries_.begin());

    lock.unlock();
    try {
      Value value = make();
      promise.set_value(value);
      lock.lock();
      evict();
      return value;
    } catch (...) {
      lock.lock();
      entries_.erase(index_.extract(key).mapped());
      promise.set_exception(std::current_exception());
      throw;
    }
  }

  [[nodiscard]] std::uint64_t hits() const {
    const std::scoped_lock lock(mutex_);
    return hits_;
  }

 private:
  using Entries = std::list<std::pair<Key, std::shared_future<Value>>>;

  /// A value that is still being made stays, or another thread would make it again.
  void evict() {
    for (auto entry = entries_.end(); entries_.size() > kept_.size() &&
                                      entries_.size() - kept_.size() > capacity_ &&
                                      entry != entries_.begin();) {
      --entry;
      const bool made =
          entry->second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      if (!made || kept_.contains(entry->first)) continue;
      index_.erase(entry->first);
      entry = entries_.erase(entry);
    }
  }

  std::size_t capacity_;
  mutable std::mutex mutex_;
  Entries entries_;  ///< most recently used first
  std::unordered_map<Key, typename Entries::iterator> index_;
  std::unordered_set<Key> kept_;
  std::uint64_t hits_ = 0;
};

}  // namespace clfold
