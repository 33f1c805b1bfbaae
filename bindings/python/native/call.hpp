// A problem on a device, which is called with bare addresses.
#pragma once

#include <clfold/problem.hpp>
#include <mutex>

#include "engines.hpp"

namespace clfold::python {

/// Each is that of a tensor's first element, which a negative stride puts above the others.
using Addresses = std::vector<std::uintptr_t>;

/// `json` has the keys of a problem file.
ReductionDesc read_desc(std::string_view json);

/// The inputs of a call, and then its outputs.
std::vector<TensorDesc> tensors_of(const ReductionDesc& desc);

/// The bytes that each tensor spans.
std::vector<std::span<std::byte>> spans_of(const std::vector<TensorDesc>& tensors,
                                           const Addresses& addresses);

/// Adds the tensors' memory on a GPU, of which the first `inputs` are inputs.
Arguments with_pointers(Arguments arguments, const std::vector<TensorDesc>& tensors,
                        std::size_t inputs, const Addresses& addresses);

template <class T>
T* pointer_at(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// It compiles at its first use. Any number of threads may use it at once.
class Call {
 public:
  Call(std::string_view json, const std::string& device);

  /// Whether host memory goes through the device in chunks.
  [[nodiscard]] bool streams() const { return streams_; }
  [[nodiscard]] std::size_t workspace_bytes() { return reduction().workspace_bytes(); }
  /// The plan as text, and the source. It compiles nothing.
  [[nodiscard]] std::pair<std::string, std::string> explain() const;

  /// Reduces host memory, and waits. `options` apply if it streams.
  void run(const Addresses& addresses, const StreamOptions& options);
  /// Reduces GPU memory on a CUDA stream. It sets the inputs and outputs of `arguments`.
  void enqueue(const Addresses& addresses, std::uintptr_t stream, Arguments arguments);

 private:
  const Reduction& reduction();

  Owned<const Engine> engine_;
  ReductionDesc desc_;
  std::vector<TensorDesc> tensors_ = tensors_of(desc_);
  std::size_t inputs_ = tensors_.size() - desc_.output_count();
  bool streams_;
  std::mutex mutex_;
  Owned<const Reduction> reduction_;
};

}  // namespace clfold::python
