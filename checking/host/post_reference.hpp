// The host's post-ops, which carry a result's tolerance along with it.
#pragma once

#include "host/host_lists.hpp"
#include "host/scalar.hpp"
#include "host/view.hpp"

namespace clfold::checking {

/// A result before it is narrowed, and how far from it the device's may be.
struct Expected {
  Real value = 0;
  Real tolerance = 0;
  /// Within its tolerance it met a pole, an overflow or the edge of a domain, so it may be
  /// anything.
  bool undecided = false;
};

/// Whether a post-op adds to what the destination held. Checks keep what that was in one more
/// buffer after the call's inputs.
CLFOLD_API bool accumulates(const OutputDesc& dst);

class CLFOLD_API PostReference {
 public:
  /// `epsilon` is that of f32, unless the device is sure to work in f64.
  PostReference(const ReductionDesc& desc, const Buffers& inputs, std::size_t output, Real epsilon);

  /// For the destination's element of that number, in C order.
  [[nodiscard]] Expected apply(Expected result, std::int64_t number) const;

 private:
  struct Step {
    PostOp post_op;
    TensorDesc operand{};  ///< its tensor, or the destination
    View view{};
    std::span<const std::byte> bytes{};
  };

  std::vector<Step> steps_;
  Real epsilon_;
};

}  // namespace clfold::checking
