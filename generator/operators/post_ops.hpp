#pragma once

#include <array>
#include <clfold/key.hpp>

namespace clfold {

PostAlg parse_post_alg(std::string_view text);

/// Whether it takes a tensor.
bool is_binary(PostAlg alg);
/// How many of alpha and beta it takes.
std::size_t constant_count(PostAlg alg);
/// Alpha and beta, or their defaults.
std::array<double, 2> constants_of(const PostOp& post_op);

/// Refuses post-ops that do not fit their `dst`, whose `role` is for messages.
void check_post_ops(const std::vector<PostOp>& post_ops, const TensorDesc& dst,
                    std::string_view role);

/// Those of all outputs, in order.
std::vector<PostOp> all_post_ops(const ReductionDesc& desc);
std::vector<KeyPostOp> all_post_ops(const KernelConfig& config);
/// The types of their tensors.
std::vector<Type> post_tensor_types(const KernelConfig& config);

/// Adds the post-ops to a key that has its outputs, with the type that they work in.
void add_post_ops(KernelConfig& config, const ReductionDesc& desc, const Target& target);

}  // namespace clfold
