// A problem of many tensors on a device, which is called with bare addresses.
#pragma once

#include "call.hpp"

namespace clfold::python {

/// An array's shape, strides and offset.
using Geometry = std::tuple<std::vector<std::int64_t>, std::vector<std::int64_t>, std::int64_t>;

class ManyCall {
 public:
  /// `views` are the inputs of the first tensor, then those of the next. Each tensor has `params`.
  ManyCall(std::string_view json, const std::vector<Geometry>& views,
           const std::vector<Params>& params, bool each, const std::string& device);

  /// Reduces GPU memory on a CUDA stream; or with no stream reduces host memory, and waits.
  void call(const Addresses& addresses, std::optional<std::uintptr_t> stream) const;

 private:
  std::vector<TensorDesc> tensors_;  ///< the inputs, and then the outputs
  std::size_t inputs_;
  Owned<const ManyReduction> many_;
};

}  // namespace clfold::python
