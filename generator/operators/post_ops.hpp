#pragma once

#include <array>
#include <clfold/key.hpp>

namespace clfold {

/// The post-op's code is in templates/results/post_ops.cl.
struct PostRow {
  std::string_view name;
  std::size_t constants = 0;  ///< how many of alpha and beta it takes
  std::array<double, 2> defaults{};
  bool binary = false;  ///< whether it takes a tensor
};

const PostRow& info(PostAlg alg);
PostAlg parse_post_alg(std::string_view text);
/// Alpha and beta, or their defaults.
std::array<double, 2> constants_of(const PostOp& post_op);

/// Refuses a post-op that does not fit its destination.
void check_post_op(const PostOp& post_op, const TensorDesc& dst);

/// The post-ops of all outputs, in order.
std::vector<PostOp> all_post_ops(const ReductionDesc& desc);
std::vector<KeyPostOp> all_post_ops(const KernelConfig& config);
/// The types of their tensors.
std::vector<Type> post_tensor_types(const KernelConfig& config);

/// Adds the post-ops to a key that has its outputs, with the type that they work in.
void add_post_ops(KernelConfig& config, const ReductionDesc& desc, const Target& target);

}  // namespace clfold
