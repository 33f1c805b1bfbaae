// oneDNN's reduction, softmax and layer normalisation, on all the CPU's cores.
#include <cstring>
#include <dnnl.hpp>
#include <map>

#include "peer.hpp"

namespace {

using dnnl::algorithm;
using dnnl::memory;

/// Null if oneDNN has no such primitive. Only one axis is normalised, which for a layer norm is the
/// last.
dnnl::primitive applying(const PeerCase& problem, const memory::desc& data,
                         const dnnl::engine& engine) {
  constexpr auto forward = dnnl::prop_kind::forward_inference;
  constexpr auto flags = dnnl::normalization_flags::none;
  constexpr float eps = 1e-5F;
  const auto axis = static_cast<int>(problem.rank) - (problem.last_is_reduced ? 1 : 2);
  const algorithm kind =
      problem.is("softmax") ? algorithm::softmax_accurate : algorithm::softmax_log;
  dnnl::primitive_desc_base chosen;
  if (problem.is("layer_norm") && !problem.last_is_reduced) return {};
#if DNNL_VERSION_MAJOR < 3
  if (problem.is("layer_norm")) {
    chosen = dnnl::layer_normalization_forward::primitive_desc({forward, data, eps, flags}, engine,
                                                               true);
  } else {
    chosen =
        dnnl::softmax_v2_forward::primitive_desc({forward, kind, data, data, axis}, engine, true);
  }
#else
  if (problem.is("layer_norm")) {
    chosen = dnnl::layer_normalization_forward::primitive_desc(engine, forward, data, data, eps,
                                                               flags, {}, true);
  } else {
    chosen =
        dnnl::softmax_forward::primitive_desc(engine, forward, kind, data, data, axis, {}, true);
  }
#endif
  return chosen.get(true) == nullptr ? dnnl::primitive() : dnnl::primitive(chosen.get());
}

dnnl::primitive reducing(algorithm kind, const memory::desc& src, const memory::desc& dst,
                         const dnnl::engine& engine) {
#if DNNL_VERSION_MAJOR < 3
  const dnnl::reduction::primitive_desc chosen({kind, src, dst, 2, 0}, engine, true);
#else
  const dnnl::reduction::primitive_desc chosen(engine, kind, src, dst, 2, 0, {}, true);
#endif
  return chosen.get(true) == nullptr ? dnnl::primitive() : dnnl::primitive(chosen.get());
}

}  // namespace

void time_peer(PeerCase& problem) {
  const std::map<std::string_view, algorithm> algs{
      {"sum", algorithm::reduction_sum}, {"mean", algorithm::reduction_mean},
      {"min", algorithm::reduction_min}, {"max", algorithm::reduction_max},
      {"any", algorithm::reduction_max}, {"norm_lp_sum", algorithm::reduction_norm_lp_sum}};
  const std::map<std::string_view, memory::data_type> types{
      {"f32", memory::data_type::f32},   {"f16", memory::data_type::f16},
      {"bf16", memory::data_type::bf16}, {"s8", memory::data_type::s8},
      {"u8", memory::data_type::u8},     {"bool", memory::data_type::u8}};
  const bool applies =
      problem.is("softmax") || problem.is("log_softmax") || problem.is("layer_norm");
  if (!(applies || algs.contains(problem.alg)) || !types.contains(problem.type) || problem.rank > 6)
    return;

  const memory::dims shape(problem.extents, problem.extents + problem.rank);
  memory::dims kept = shape;
  for (std::int64_t axis = problem.rank - (problem.last_is_reduced ? 1 : 2); axis >= 0; axis -= 2)
    kept[static_cast<std::size_t>(axis)] = 1;
  constexpr std::array plain{memory::format_tag::a,     memory::format_tag::ab,
                             memory::format_tag::abc,   memory::format_tag::abcd,
                             memory::format_tag::abcde, memory::format_tag::abcdef};
  const memory::desc src_desc(shape, types.at(problem.type), plain.at(shape.size() - 1));
  const memory::desc dst_desc =
      applies ? src_desc : memory::desc(kept, memory::data_type::f32, plain.at(shape.size() - 1));
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const dnnl::primitive primitive =
      applies ? applying(problem, src_desc, engine)
              : reducing(algs.at(problem.alg), src_desc, dst_desc, engine);
  if (primitive.get(true) == nullptr) return;

  dnnl::stream stream(engine);
  const std::array sources{memory(src_desc, engine), memory(src_desc, engine)};
  for (const memory& src : sources)
    std::memcpy(src.get_data_handle(), problem.src, src_desc.get_size());
  const memory dst(dst_desc, engine);
  time_queued(
      problem,
      [&](int turn) {
        primitive.execute(stream, {{DNNL_ARG_SRC, sources.at(static_cast<std::size_t>(turn))},
                                   {DNNL_ARG_DST, dst}});
      },
      [&] { stream.wait(); });
  memory floats = dst;
  if (applies) {
    memory results = dst;
    floats = memory({shape, memory::data_type::f32, plain.at(shape.size() - 1)}, engine);
    dnnl::reorder(results, floats).execute(stream, results, floats);
    stream.wait();
  }
  std::copy_n(static_cast<const float*>(floats.get_data_handle()), problem.result_count,
              problem.results);
}
