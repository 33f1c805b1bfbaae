// The key `post_ops`.
#include "npy.hpp"
#include "operators/post_ops.hpp"
#include "problems/keys.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {
namespace {

/// A plus sign ends a post-op, except in a number such as 1e+3 or +inf.
std::vector<std::string> split_chain(const std::string& text) {
  std::vector<std::string> all(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool in_number =
        (i + 1 < text.size() && std::isdigit(text[i + 1]) != 0) || (i > 0 && text[i - 1] == ':');
    text[i] == '+' && !in_number ? void(all.emplace_back()) : all.back().push_back(text[i]);
  }
  return all;
}

/// Bit i says that the tensor runs along axis i.
std::uint64_t read_mask(const json& value) {
  const std::string text = word(value);
  constexpr std::string_view per_dim = "per_dim_";
  if (text == "common") return 0;
  if (text == "per_oc") return 2;
  if (text == "per_ocic") return 3;
  if (text == "per_tensor") return UINT64_MAX;
  if (text == per_dim ||
      text.find_first_not_of("0123456789", text.starts_with(per_dim) ? per_dim.size() : 0) !=
          std::string::npos)
    refuse("{} is no mask; write a number, common, per_oc, per_tensor or one such as per_dim_01",
           shown(value));
  if (!text.starts_with(per_dim)) return number<std::uint64_t>(value);
  std::uint64_t mask = 0;
  for (const char digit : text.substr(per_dim.size())) mask |= std::uint64_t{1} << (digit - '0');
  return mask;
}

class ChainReader {
 public:
  ChainReader(Problem& problem, std::filesystem::path folder)
      : problem_(problem),
        folder_(std::move(folder)),
        next_input_(check(at_smallest_size(problem.desc)).input_count()) {}

  std::vector<PostOp> read(const json& value, std::size_t output, Type dst) {
    shape_ = result_shape(problem_.desc, output);
    chain_.clear();
    for (const json& item : as_list(value)) {
      if (item.is_object()) {
        add(read_object(item));
      } else if (!trimmed(item).empty() && word(item) != "none" && !items(item).empty()) {
        for (const std::string& text : split_chain(trimmed(item)))
          within(shown(text), [&] { read_text(text, dst); });
      }
    }
    return chain_;
  }

 private:
  void add(const PostOp& post_op) {
    if (chain_.size() == max_post_ops)
      refuse("there are over {} post-ops, which is the limit", max_post_ops);
    chain_.push_back(post_op);
    next_input_ += post_op.tensor ? 1 : 0;
  }

  TensorDesc in_file(const std::string& name) {
    return formats::read_npy(problem_.files[next_input_] = folder_ / name).tensor;
  }

  PostOp read_object(const json& object) {
    PostOp post_op{parse_post_alg(word(object.value("alg", json(""))))};
    const auto tensor = [&]() -> TensorDesc& {
      return post_op.tensor ? *post_op.tensor : post_op.tensor.emplace();
    };
    for (const auto& [key, value] : object.items()) {
      if (key == "alg" || value.is_null()) continue;
      if (key == "alpha" || key == "beta") {
        (key == "alpha" ? post_op.alpha : post_op.beta) = number<double>(value);
      } else if (key == "file") {
        post_op.tensor = in_file(trimmed(value));
      } else if (!object.value("file", json()).is_null()) {
        refuse("the key {} does not go with file, which describes the tensor itself", shown(key));
      } else if (!set_tensor_field(tensor(), key, value)) {
        refuse(
            "the key {} is unknown; use alg, alpha, beta, file, type, shape, strides, offset or "
            "layout",
            shown(key));
      }
    }
    return post_op;
  }

  TensorDesc read_tensor(const json& parts, const std::string& text) {
    if (word(text).ends_with(".npy")) return in_file(trimmed(text.substr(text.find(':') + 1)));
    if (parts.size() < 2 || parts.size() > 4)
      refuse("write it as NAME:TYPE[:MASK[:LAYOUT]], or NAME:FILE.npy");
    TensorDesc tensor{type_named(parts[1]), shape_};
    const std::uint64_t mask = parts.size() > 2 ? read_mask(parts[2]) : 0;
    // If the destination keeps all the source's axes, one mask serves problems of any rank.
    if (!keeps_rank(problem_.desc) && mask != UINT64_MAX && mask >> shape_.size() != 0)
      refuse(
          "the mask counts the destination's axes, which are {}; add keepdims to count the "
          "source's",
          shape_.size());
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      if ((mask >> axis & 1) == 0) tensor.shape[axis] = 1;
    }
    if (parts.size() > 3 && !is_any_layout(trimmed(parts[3]))) tensor.layout = trimmed(parts[3]);
    return tensor;
  }

  void read_text(const std::string& text, Type dst) {
    const json parts = text.empty() ? json::array() : items(text, ":");
    if (parts.empty()) refuse("it names no post-op; write a chain such as sum+relu");
    PostOp post_op{parse_post_alg(word(parts[0]))};
    if (info(post_op.alg).binary) {
      post_op.tensor = read_tensor(parts, text);
      return add(post_op);
    }
    if (parts.size() > 4) refuse("write it as NAME[:ALPHA[:BETA[:SCALE]]]");
    for (std::size_t i = 1; i < std::min<std::size_t>(parts.size(), 3); ++i) {
      // A zero only holds the place of a constant that the post-op lacks.
      const auto constant = number<double>(parts[i]);
      if (i <= info(post_op.alg).constants || constant != 0)
        (i == 1 ? post_op.alpha : post_op.beta) = constant;
    }
    add(post_op);
    if (parts.size() < 4) return;
    if (post_op.alg != PostAlg::sum) return add({PostAlg::linear, number<double>(parts[3])});
    if (type_named(parts[3]) != dst)
      refuse("sum reads the destination as its own type, {}", to_string(dst));
  }

  Problem& problem_;
  std::filesystem::path folder_;
  std::vector<std::int64_t> shape_;
  std::size_t next_input_;
  std::vector<PostOp> chain_;
};

}  // namespace

void read_post_ops(Problem& problem, const json& value, const std::filesystem::path& folder) {
  ReductionDesc& desc = problem.desc;
  const bool for_each = value.is_array() && !value.empty() && value[0].is_array();
  if (for_each && value.size() != desc.output_count())
    refuse("there are {} chains for {} outputs; give one for each, or one for all", value.size(),
           desc.output_count());
  const std::vector<TensorDesc> dsts = check(at_smallest_size(desc)).dsts;
  ChainReader reader(problem, folder);
  for (std::size_t i = 0; i < dsts.size(); ++i)
    dst_of(desc, i).post_ops = reader.read(for_each ? value[i] : value, i, dsts[i].type);
}

}  // namespace clfold
