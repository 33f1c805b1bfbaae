// Lays values out as a struct of OpenCL C that has a `long` in it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace clfold {

class Packer {
 public:
  explicit Packer(int index_bits) : index_bits_(index_bits) { bytes_.reserve(256); }

  template <class T>
  void put(T value) {
    align(sizeof(T));
    const auto raw = std::as_bytes(std::span(&value, 1));
    bytes_.insert(bytes_.end(), raw.begin(), raw.end());
  }

  void put_indices(std::initializer_list<std::int64_t> values) { put_indices(std::span(values)); }

  void put_indices(std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) {
      index_bits_ == 32 ? put(static_cast<std::int32_t>(value)) : put(value);
    }
  }

  void align(std::size_t size) { bytes_.resize((bytes_.size() + size - 1) / size * size); }

  std::vector<std::byte> finish() {
    align(sizeof(std::int64_t));
    return std::move(bytes_);
  }

 private:
  int index_bits_;
  std::vector<std::byte> bytes_;
};

}  // namespace clfold
