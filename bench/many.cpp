// Times one call on many tensors, each in its own buffer and then all in one, beside one dense
// array of as many elements.
#include <fmt/format.h>

#include "timing.hpp"
#include "transformed.hpp"

namespace {

using namespace clfold;

struct Case {
  std::string name;
  ReductionDesc desc;
  std::vector<TensorDesc> views;
  ManyResults results = ManyResults::all;
};

Case gradients() {
  constexpr std::array<std::int64_t, 4> sizes{768, 3072, 49152, 98304};
  Case made{"norm-2000-gradients", {.alg = Alg::norm}, {}, ManyResults::each};
  for (std::size_t i = 0; i < 2000; ++i)
    made.views.push_back({Type::f32, {sizes.at(i % sizes.size())}});
  return made;
}

Case boxes(const std::string& algs, Type type, std::int64_t cells, std::int64_t ghosts) {
  const std::int64_t edge = cells + 2 * ghosts;
  const TensorDesc interior{
      type, {cells, cells, cells}, {edge * edge, edge, 1}, ghosts * (edge * edge + edge + 1)};
  const ProblemKeys keys{{"alg", algs}, {"src_type", std::string(to_string(type))}, {"shape", "1"}};
  return {fmt::format("\"{}-500-boxes-{}-{}+{}\"", algs, to_string(type), cells, ghosts),
          parse_problems("{}", keys).front().desc, std::vector(500, interior)};
}

void time_case(const Engine& engine, const Case& given) {
  const Type type = given.desc.src.type;
  checking::Bytes piece(1 << 20);
  for (std::size_t at = 0; at < piece.size(); at += size_of(type))
    checking::store(1, type, &piece[at]);
  const checking::DeviceBuffer ones = checking::upload(engine, piece);
  ReductionDesc whole = given.desc;
  whole.src.shape = {0};
  checking::DeviceInputs buffers;
  std::vector<std::size_t> starts{0};
  for (const TensorDesc& view : given.views) {
    buffers.push_back(checking::repeated(engine, ones, buffer_bytes(view)));
    starts.push_back(starts.back() + buffer_bytes(view));
    whole.src.shape[0] +=
        static_cast<std::int64_t>(buffer_bytes({type, view.shape}) / size_of(type));
  }
  const checking::Trial dense(engine, engine.create(whole),
                              {checking::repeated(engine, ones, buffer_bytes(whole.src))});
  const std::vector tensors =
      transformed(given.views, [](const TensorDesc& view) { return ManyTensor{{view}}; });
  const ManyReduction many = engine.create_many(given.desc, tensors, given.results);
  std::vector<checking::GuardedDestination> results;
  while (results.size() < whole.output_count())
    results.emplace_back(engine, many.dst(results.size()));
  const Arguments arguments{.inputs = transformed(buffers, &checking::DeviceBuffer::memory),
                            .outputs = transformed(results, &checking::GuardedDestination::memory)};
  const checking::DeviceBuffer arena = checking::repeated(engine, ones, starts.back());
  Arguments in_arena = arguments;
  for (std::size_t i = 0; i < buffers.size(); ++i) in_arena.inputs[i] = arena.from(starts[i]);
  const ManyReduction twin = engine.create_many(given.desc, tensors, given.results);
  const std::vector<double> times =
      checking::time_in_turns(engine,
                              {[&](std::size_t) { many.enqueue(engine.own_stream(), arguments); },
                               [&](std::size_t) { twin.enqueue(engine.own_stream(), in_arena); },
                               [&](std::size_t) { dense.enqueue(); }},
                              1, {9, 5000});
  const checking::Real wanted =
      given.results == ManyResults::all ? dense.outputs()[0].element(0) : std::sqrt(768.0F);
  if (results[0].element(0) != wanted) throw std::runtime_error(given.name + " is wrong");
  fmt::print("{},{:.1f},{:.1f},{:.1f},{:.2f},{:.2f}\n", given.name, times[0], times[1], times[2],
             times[0] / times[2], times[1] / times[2]);
}

}  // namespace

int main() try {
  const Engine engine({.tuning = Tuning()});
  fmt::print("case,apart_us,arena_us,dense_us,apart_over_dense,arena_over_dense\n");
  for (const Case& each :
       {gradients(), boxes("sum", Type::f64, 32, 2), boxes("sum,min,max,norm", Type::f64, 32, 2),
        boxes("sum", Type::f32, 32, 1), boxes("absmax", Type::f64, 64, 4),
        boxes("sum", Type::f64, 16, 2)})
    time_case(engine, each);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
