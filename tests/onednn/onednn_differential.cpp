// Runs seeded problems in clfold and in oneDNN itself, on the same buffers, and compares all the
// bytes of the destinations. Its argument is the number of problems.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <dnnl.hpp>
#include <iostream>
#include <random>

#include "host/scalar.hpp"
#include "host/view.hpp"
#include "with_opencl.hpp"

namespace clfold::test {
namespace {

using checking::Bytes;
using checking::Real;
using dnnl::algorithm;
using dnnl::memory;
using Tag = memory::format_tag;

template <class Ours, class Theirs>
using Pairs = std::vector<std::pair<Ours, Theirs>>;

const Pairs<Alg, algorithm> algs{
    {Alg::sum, algorithm::reduction_sum},
    {Alg::mul, algorithm::reduction_mul},
    {Alg::mean, algorithm::reduction_mean},
    {Alg::min, algorithm::reduction_min},
    {Alg::max, algorithm::reduction_max},
    {Alg::norm_lp_max, algorithm::reduction_norm_lp_max},
    {Alg::norm_lp_sum, algorithm::reduction_norm_lp_sum},
    {Alg::norm_lp_power_p_max, algorithm::reduction_norm_lp_power_p_max},
    {Alg::norm_lp_power_p_sum, algorithm::reduction_norm_lp_power_p_sum}};
const Pairs<Type, memory::data_type> types{{Type::f32, memory::data_type::f32},
                                           {Type::bf16, memory::data_type::bf16},
                                           {Type::s8, memory::data_type::s8},
                                           {Type::u8, memory::data_type::u8},
                                           {Type::s32, memory::data_type::s32}};
const Pairs<std::string, Tag> tags{{"nchw", Tag::nchw},
                                   {"axb", Tag::acdb},
                                   {"nChw16c", Tag::nChw16c},
                                   {"aBx8b", Tag::aBcd8b},
                                   {"ABcd32a32b", Tag::ABcd32a32b},
                                   {"ABcd8b16a2b", Tag::ABcd8b16a2b},
                                   {"any", Tag::any}};
const Pairs<PostOp, algorithm> functions{
    {{PostAlg::relu, 0.25}, algorithm::eltwise_relu},
    {{PostAlg::linear, 0.5, 1}, algorithm::eltwise_linear},
    {{PostAlg::clip, -1, 20}, algorithm::eltwise_clip},
    {{PostAlg::pow, 0.5, 2}, algorithm::eltwise_pow},
    {{PostAlg::hardswish, 1.0 / 6, 0.5}, algorithm::eltwise_hardswish},
    {{PostAlg::abs}, algorithm::eltwise_abs},
    {{PostAlg::add}, algorithm::binary_add},
    {{PostAlg::sub}, algorithm::binary_sub},
    {{PostAlg::mul}, algorithm::binary_mul},
    {{PostAlg::div}, algorithm::binary_div},
    {{PostAlg::min}, algorithm::binary_min},
    {{PostAlg::max}, algorithm::binary_max},
    // These come after a clip to 1 to 4, so that they stay finite.
    {{PostAlg::sqrt}, algorithm::eltwise_sqrt},
    {{PostAlg::exp}, algorithm::eltwise_exp},
    {{PostAlg::log}, algorithm::eltwise_log}};
constexpr std::size_t first_partial_function = 12;

template <class List, class Ours>
auto theirs(const List& list, const Ours& ours) {
  return std::ranges::find(list, ours, &List::value_type::first)->second;
}

memory::desc described(const TensorDesc& tensor, const std::string& layout) {
  return {tensor.shape, theirs(types, tensor.type), theirs(tags, layout)};
}

class Case {
 public:
  explicit Case(unsigned seed) : random_(seed) {
    desc_.alg = algs[seed % algs.size()].first;
    // oneDNN has norms for floats only, and its integers overflow in a product.
    const bool floats = seed % algs.size() > 4 || desc_.alg == Alg::mul;
    desc_.src = {.type = types[below(floats ? 2 : 4)].first,
                 .layout = tags[below(tags.size() - 1)].first};
    const bool whole = !checking::is_float(desc_.src.type);
    desc_.dst = {
        .type = below(2) == 0 ? Type::f32 : (whole && below(2) == 0 ? Type::s32 : desc_.src.type),
        .layout = tags[below(tags.size())].first,
        .shape = memory::dims()};
    const std::size_t reduced = 1 + below(15);
    for (const std::size_t most : {3U, 35U, 4U, 4U}) {
      desc_.src.shape.push_back(2 + static_cast<std::int64_t>(below(most)));
      desc_.dst.shape->push_back(
          (reduced >> desc_.dst.shape->size() & 1) != 0 ? 1 : desc_.src.shape.back());
    }
    desc_.p = 1 + static_cast<double>(below(3));
    desc_.eps = 0.5;
    if (below(3) == 0) {
      desc_.dst.post_ops = {{PostAlg::sum, 0.5}};
      chain_.append_sum(0.5F);
    }
    if (seed % 16 != 15) add_function(seed % 16);
    if (below(2) == 0) add_function(below(functions.size()));
  }

  /// Returns what differs, or nothing if oneDNN has no such problem on this machine.
  std::optional<std::string> compare(const Engine& engine, const dnnl::engine& host) {
    const TensorDesc dst = destination(desc_);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(chain_);
    const auto alg = theirs(algs, *desc_.alg.built_in());
    const memory::desc from = described(desc_.src, desc_.src.layout);
    const memory::desc to = described(dst, desc_.dst.layout);
    const auto p = static_cast<float>(desc_.p);
#if DNNL_VERSION_MAJOR < 3
    const dnnl::reduction::primitive_desc chosen({alg, from, to, p, 0.5F}, attributes, host, true);
#else
    const dnnl::reduction::primitive_desc chosen(host, alg, from, to, p, 0.5F, attributes, true);
#endif
    if (chosen.get(true) == nullptr) return {};
    if (from.get_size() != buffer_bytes(desc_.src) ||
        chosen.dst_desc().get_size() != buffer_bytes(dst))
      return "the sizes differ";

    std::vector<Bytes> inputs;
    for (const TensorDesc& input : call_inputs(desc_))
      inputs.push_back(random_bytes(input, !inputs.empty()));
    Bytes ours = random_bytes(dst, true);
    Bytes other = ours;
    engine.create(desc_).run(std::vector<HostInput>(inputs.begin(), inputs.end()), {ours});
    std::unordered_map<int, memory> arguments{
        {DNNL_ARG_SRC, memory(from, host, inputs[0].data())},
        {DNNL_ARG_DST, memory(chosen.dst_desc(), host, other.data())}};
    std::size_t next = 1;
    for (int i = 0; const PostOp& post_op : desc_.dst.post_ops) {
      const int name = DNNL_ARG_ATTR_MULTIPLE_POST_OP(i++) | DNNL_ARG_SRC_1;
      if (post_op.tensor)
        arguments[name] =
            memory(described(*post_op.tensor, post_op.tensor->layout), host, inputs[next++].data());
    }
    dnnl::stream stream(host);
    dnnl::reduction(chosen).execute(stream, arguments);
    stream.wait();
    return difference(dst.type, ours, other);
  }

  [[nodiscard]] const ReductionDesc& desc() const { return desc_; }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  void add_eltwise(const PostOp& post_op, algorithm alg) {
    desc_.dst.post_ops.push_back(post_op);
    const auto alpha = static_cast<float>(post_op.alpha.value_or(0));
    const auto beta = static_cast<float>(post_op.beta.value_or(0));
#if DNNL_VERSION_MAJOR < 3
    chain_.append_eltwise(1, alg, alpha, beta);
#else
    chain_.append_eltwise(alg, alpha, beta);
#endif
  }

  void add_function(std::size_t number) {
    auto [post_op, alg] = functions[number];
    if (number >= first_partial_function)
      add_eltwise({PostAlg::clip, 1, 4}, algorithm::eltwise_clip);
    if (post_op.alg < PostAlg::add) return add_eltwise(post_op, alg);
    post_op.tensor = {.type = below(2) == 0 ? Type::f32 : Type::u8,
                      .shape = *desc_.dst.shape,
                      .layout = tags[below(2)].first};
    for (std::int64_t& extent : post_op.tensor->shape) extent = below(2) == 0 ? 1 : extent;
    desc_.dst.post_ops.push_back(post_op);
    chain_.append_binary(alg, described(*post_op.tensor, post_op.tensor->layout));
  }

  /// Values whose sums are exact, and zeros in the padding, which oneDNN counts on.
  Bytes random_bytes(const TensorDesc& tensor, bool positive) {
    Bytes bytes(buffer_bytes(tensor));
    const bool is_signed = !positive && tensor.type != Type::u8;
    const Real unit = checking::is_float(tensor.type) ? 0.25L : 1;
    checking::View::of(tensor).for_each([&](std::int64_t offset) {
      Real value = unit * static_cast<Real>(1 + below(9));
      if (!positive && desc_.alg == Alg::mul)
        value = below(200) > 0 ? 1 : std::exp2(below(2) == 0 ? 1 : -1);
      checking::store(is_signed && below(2) == 0 ? -value : value, tensor.type,
                      &bytes[static_cast<std::size_t>(offset) * size_of(tensor.type)]);
    });
    return bytes;
  }

  /// Where a result is next to a tie, the two may round it to neighbouring values.
  static std::string difference(Type type, const Bytes& ours, const Bytes& other) {
    std::size_t rounded_apart = 0;
    for (std::size_t at = 0; at < ours.size(); at += size_of(type)) {
      const Real a = checking::load(type, &ours[at]);
      const Real b = checking::load(type, &other[at]);
      if (std::abs(a - b) <= 2e-5L * (std::abs(b) + 0.1L)) continue;
      const Real step = type == Type::bf16 ? std::abs(b) / 127 : (type == Type::f32 ? 0 : 1);
      if (std::abs(a - b) <= step && ++rounded_apart <= 1 + ours.size() / 100) continue;
      return "element " + std::to_string(at / size_of(type)) + " is " + checking::to_text(a, type) +
             ", but in oneDNN " + checking::to_text(b, type);
    }
    return "";
  }

  std::mt19937 random_;
  ReductionDesc desc_;
  dnnl::post_ops chain_;
};

}  // namespace
}  // namespace clfold::test

int main(int argc, char** argv) {
  const unsigned count = argc > 1 ? static_cast<unsigned>(std::stoul(argv[1])) : 18;
  const clfold::Engine engine;
  const dnnl::engine host(dnnl::engine::kind::cpu, 0);
  unsigned agreed = 0;
  unsigned differed = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    clfold::test::Case problem(seed);
    const std::optional<std::string> difference = problem.compare(engine, host);
    if (!difference) continue;
    ++(difference->empty() ? agreed : differed);
    if (!difference->empty())
      std::cout << clfold::to_json({.desc = problem.desc()}) << ": " << *difference << '\n';
  }
  std::cout << agreed << " agree, " << differed << " differ, and oneDNN lacks "
            << count - agreed - differed << '\n';
  return differed == 0 && agreed >= count / 2 ? 0 : 1;
}
