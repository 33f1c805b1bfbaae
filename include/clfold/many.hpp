// Many tensors in one call. docs/many.md describes it.
#pragma once

#include <clfold/reduction.hpp>

namespace clfold {

struct ManyTensor {
  std::vector<TensorDesc> inputs{};  ///< a view for each source, and then for any mask
  Params params{};                   ///< in place of the descriptor's
};

enum class ManyResults {
  each,  ///< a destination has one result for each tensor, along its first axis
  all,   ///< a destination has one result, of all the tensors' elements
};

namespace detail {
struct ManyState;
}

/// A compiled reduction of a list of tensors, made by Engine::create_many. It is cheap to copy, and
/// any number of threads may use it at once.
class CLFOLD_API ManyReduction {
 public:
  /// Returns without waiting for the kernel. The `inputs` are those of the first tensor, then those
  /// of the next, and last any post-ops' tensors. It takes no `params`, `status` or `workspace`.
  void enqueue(Stream stream, const Arguments& arguments) const;

  /// The same for host memory, and waits.
  void run(const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs) const;

  /// The destination, with its type, shape and strides filled in.
  [[nodiscard]] const TensorDesc& dst(std::size_t output = 0) const;
  [[nodiscard]] std::string source() const;

 private:
  friend class Engine;
  friend class Partial;
  explicit ManyReduction(std::shared_ptr<detail::ManyState> state);

  std::shared_ptr<detail::ManyState> state_;
};

}  // namespace clfold
