// oneDNN's reduction primitive, on all the CPU's cores.
#include <cstring>
#include <dnnl.hpp>
#include <map>

#include "peer.hpp"

void time_peer(PeerCase& problem) {
  using dnnl::algorithm;
  using dnnl::memory;
  const std::map<std::string_view, algorithm> algs{
      {"sum", algorithm::reduction_sum}, {"mean", algorithm::reduction_mean},
      {"min", algorithm::reduction_min}, {"max", algorithm::reduction_max},
      {"any", algorithm::reduction_max}, {"norm_lp_sum", algorithm::reduction_norm_lp_sum}};
  const std::map<std::string_view, memory::data_type> types{
      {"f32", memory::data_type::f32},   {"f16", memory::data_type::f16},
      {"bf16", memory::data_type::bf16}, {"s8", memory::data_type::s8},
      {"u8", memory::data_type::u8},     {"bool", memory::data_type::u8}};
  if (!algs.contains(problem.alg) || !types.contains(problem.type) || problem.rank > 6) return;

  const memory::dims shape(problem.extents, problem.extents + problem.rank);
  memory::dims kept = shape;
  for (std::int64_t axis = problem.rank - (problem.last_is_reduced ? 1 : 2); axis >= 0; axis -= 2)
    kept[static_cast<std::size_t>(axis)] = 1;
  constexpr std::array plain{memory::format_tag::a,     memory::format_tag::ab,
                             memory::format_tag::abc,   memory::format_tag::abcd,
                             memory::format_tag::abcde, memory::format_tag::abcdef};
  const memory::desc src_desc(shape, types.at(problem.type), plain.at(shape.size() - 1));
  const memory::desc dst_desc(kept, memory::data_type::f32, plain.at(shape.size() - 1));
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
#if DNNL_VERSION_MAJOR < 3
  const dnnl::reduction::primitive_desc chosen({algs.at(problem.alg), src_desc, dst_desc, 2, 0},
                                               engine, true);
#else
  const dnnl::reduction::primitive_desc chosen(engine, algs.at(problem.alg), src_desc, dst_desc, 2,
                                               0, {}, true);
#endif
  if (chosen.get(true) == nullptr) return;

  const dnnl::reduction reduction(chosen);
  dnnl::stream stream(engine);
  const std::array sources{memory(src_desc, engine), memory(src_desc, engine)};
  for (const memory& src : sources)
    std::memcpy(src.get_data_handle(), problem.src, src_desc.get_size());
  const memory dst(dst_desc, engine);
  time_queued(
      problem,
      [&](int turn) {
        reduction.execute(stream, {{DNNL_ARG_SRC, sources.at(static_cast<std::size_t>(turn))},
                                   {DNNL_ARG_DST, dst}});
      },
      [&] { stream.wait(); });
  std::copy_n(static_cast<const float*>(dst.get_data_handle()), problem.result_count,
              problem.results);
}
