#include "fixture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "environment.hpp"
#include "families/family.hpp"
#include "host/view.hpp"

namespace clfold::test {
namespace {

bool possible(const ReductionDesc& desc, const Target& target, const Pins& pins) {
  return !refused_for(
      {refusal::needs_short_rows, refusal::needs_short_columns, refusal::shares_no_output,
       refusal::no_plain_merge, refusal::no_64_bit_atomics, refusal::too_long_for_one_group,
       refusal::too_many_turns},
      [&] { plan(desc, target, pins); });
}

/// Lays the axes out in a random order, some sliced, reversed or broadcast.
void random_layout(std::mt19937& random, const std::vector<std::int64_t>& shape, bool broadcast,
                   std::vector<std::int64_t>& strides, std::int64_t& offset) {
  std::vector<std::size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::ranges::shuffle(order, random);
  strides.resize(shape.size());
  offset = random() % 3 == 0 ? static_cast<std::int64_t>(random() % 20) : 0;
  std::int64_t stride = 1;
  for (const std::size_t axis : order) {
    const auto twist = random() % 16;
    if (twist == 0) stride *= 2;
    strides[axis] = twist == 1 ? -stride : stride;
    if (twist == 1) offset += (shape[axis] - 1) * stride;
    if (twist == 2 && broadcast) strides[axis] = 0;
    stride *= shape[axis] + (twist == 3 ? 1 : 0);
  }
}

}  // namespace

bool full() { return std::getenv("CLFOLD_TEST_FULL") != nullptr; }

bool through_cuda() { return environment("CLFOLD_DEVICE").starts_with("cuda:"); }

bool lesser_device() { return std::getenv("CLFOLD_TEST_LESSER_DEVICE") != nullptr; }

// These engines are never destroyed: Oclgrind corrupts its heap if it is called during exit.
const Engine& native() {
  static const Engine& engine = *new Engine({.tuning = Tuning()});
  return engine;
}

Engine beside_native(const EngineOptions& options) {
  return through_cuda() ? Engine(options)
                        : Engine(native().context(), native().device().id, options);
}

const Engine& generic_gpu() {
  const std::string named = environment("CLFOLD_TEST_TARGET");
  static const Engine& engine = *new Engine(
      beside_native({.target = named.empty() ? "generic-gpu" : named, .tuning = Tuning()}));
  return engine;
}

std::vector<Engine> engines() { return {native(), generic_gpu()}; }

bool skipped(const Way& way, const ReductionDesc& desc) {
  // A plan alone would not tell, since a compiled kernel may allow only smaller groups.
  const auto create = [&] { static_cast<void>(way.engine.create(desc, way.pins)); };
  if (!lesser_device() ||
      !refused_for({refusal::no_f64, refusal::no_64_bit_atomics, refusal::too_many_turns}, create))
    return false;
  MESSAGE("skipped, since the device cannot run it: ", to_json({.desc = desc, .pins = way.pins}));
  return true;
}

std::vector<GlobalAcc> all_merges() {
  std::vector<GlobalAcc> all;
  for (;;) {
    const auto next = static_cast<GlobalAcc>(all.size());
    if (refused_for({refusal::past_the_table}, [&] { to_string(next); })) return all;
    all.push_back(next);
  }
}

std::vector<Schedule> schedules_for(Grouping grouping, const Target& target) {
  return pinnable(grouping, Work::folds, &target);
}

std::vector<Way> ways(const ReductionDesc& desc, std::size_t turn) {
  if (skipped({generic_gpu()}, desc)) return {};
  std::vector<Way> all;
  for (const Engine& engine : engines()) {
    for (const Schedule schedule : schedules_for(Grouping::axes, engine.target())) {
      std::vector<Way> merges;
      for (const GlobalAcc merge : all_merges()) {
        const Way way{engine, {.schedule = schedule, .global_acc = merge}};
        if (possible(desc, engine.target(), way.pins)) merges.push_back(way);
      }
      if (!merges.empty() && !full()) merges = {merges[turn++ % merges.size()]};
      all.insert(all.end(), merges.begin(), merges.end());
    }
  }
  REQUIRE(all.size() >= 4);
  return all;
}

std::string context(const Reduction& reduction) {
  std::ostringstream text;
  text << to_json({.desc = reduction.desc()}) << '\n' << reduction.plan();
  return text.str();
}

void check_random(const Engine& engine, const ReductionDesc& desc, const Pins& pins) {
  if (skipped({engine, pins}, desc)) return;
  const Reduction reduction = engine.create(desc, pins);
  INFO(engine.target().name, ": ", context(reduction));
  CHECK(checking::verify(engine, reduction, 7) == "");
}

Bytes encode(const Values& values, Type type) {
  Bytes bytes(values.size() * size_of(type));
  for (std::size_t i = 0; i < values.size(); ++i)
    checking::store(values[i], type, &bytes[i * size_of(type)]);
  return bytes;
}

Values decode(const Bytes& bytes, const TensorDesc& tensor) {
  Values values;
  checking::View::of(tensor).for_each([&](std::int64_t offset) {
    const auto element = static_cast<std::size_t>(tensor.offset + offset);
    values.push_back(checking::load(tensor.type, &bytes.at(element * size_of(tensor.type))));
  });
  return values;
}

Values ramp(std::size_t count, Real first, Real step) {
  Values values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + step * static_cast<Real>(i);
  return values;
}

void check_values(const Way& way, const ReductionDesc& desc, const Bytes& src,
                  const Values& expected, Real relative) {
  if (skipped(way, desc)) return;
  const Reduction reduction = way.engine.create(desc, way.pins);
  INFO(way.engine.target().name, ": ", context(reduction));
  const Values actual =
      decode(checking::run_guarded(way.engine, reduction, {src})[0], reduction.dst());
  REQUIRE(actual.size() == expected.size());
  const auto same = [&](Real a, Real e) {
    if (std::isnan(e)) return std::isnan(a);
    if (relative > 0 && std::isfinite(e)) return std::abs(a - e) <= relative * std::abs(e);
    return a == e && std::signbit(a) == std::signbit(e);
  };
  std::size_t i = 0;
  while (i + 1 < actual.size() && same(actual[i], expected[i])) ++i;
  INFO("output ", i, " is ", checking::to_text(actual.at(i), Type::f64), ", expected ",
       checking::to_text(expected.at(i), Type::f64));
  CHECK(same(actual[i], expected[i]));
}

void check_every_way(const ReductionDesc& desc, const Values& src, const Values& expected,
                     Real relative) {
  const Bytes bytes = encode(src, desc.src.type);
  const auto turn = static_cast<std::size_t>(desc.alg.built_in().value_or(Alg::sum)) +
                    static_cast<std::size_t>(desc.src.type);
  for (const Way& way : ways(desc, turn)) check_values(way, desc, bytes, expected, relative);
}

void check_error(ErrorCode code, std::string_view text, const std::function<void()>& action) {
  INFO("expecting an error with: ", std::string(text));
  try {
    action();
    FAIL_CHECK("nothing was thrown");
  } catch (const Error& error) {
    const std::string message = error.what();
    INFO("the message is: ", message);
    CHECK(error.code() == code);
    CHECK(message.find(text) != std::string::npos);
  }
}

std::vector<Alg> folding_algs() {
  std::vector<Alg> all = all_algs();
  std::erase_if(all, [](Alg alg) { return alg == Alg::histogram || alg >= Alg::quantile; });
  return all;
}

std::vector<Type> real_types() {
  std::vector<Type> all = all_types();
  std::erase_if(all, [](Type type) { return checking::parts_of(type) == 2; });
  return all;
}

ReductionDesc with_inputs(ReductionDesc desc) {
  while (1 + desc.more_inputs.size() < desc.alg.input_count()) desc.more_inputs.push_back(desc.src);
  return desc;
}

ReductionDesc problem_for(Schedule schedule, Type type, Alg alg) {
  using Shape = std::vector<std::int64_t>;
  const ScheduleRow& row = info(schedule);
  const Target target =
      parse_target(row.devices == ScheduleRow::cpus ? "generic-cpu" : "generic-gpu");
  const Shape long_runs = row.columns ? Shape{1, 3001, 6} : Shape{5, 2347};
  const Shape short_runs = row.columns ? Shape{3, 11, 501} : Shape{701, 11};
  const bool takes_long =
      possible({.src = {Type::f32, long_runs}, .axes = {1}}, target, {.schedule = schedule});
  return with_inputs({.alg = alg, .src = {type, takes_long ? long_runs : short_runs}, .axes = {1}});
}

ReductionDesc problem_for_all(Type type, Alg alg) {
  return with_inputs({.alg = alg, .src = {type, {701, 11}}, .axes = {1}});
}

ReductionDesc random_view(std::mt19937& random, const Operator& alg, Type type, int most_rank,
                          double most_elements) {
  ReductionDesc desc{.alg = alg, .src = {type}, .keepdims = random() % 2 == 0};
  const int rank = std::uniform_int_distribution(0, most_rank)(random);
  std::vector<int> axes;
  for (int axis = 0; axis < rank; ++axis) {
    const double share = std::min(2.0 / (rank - axis), 1.0);
    auto extent =
        std::llround(std::pow(most_elements, std::uniform_real_distribution(0.0, share)(random)));
    if (extent > 16 && random() % 2 == 0) extent -= extent % 16;
    most_elements = std::max(most_elements / static_cast<double>(extent), 1.0);
    desc.src.shape.push_back(extent);
    if (random() % 2 == 0) axes.push_back(random() % 2 == 0 ? axis : axis - rank);
  }
  std::ranges::shuffle(desc.src.shape, random);
  desc.axes = Axes(axes);
  random_layout(random, desc.src.shape, true, desc.src.strides, desc.src.offset);
  while (desc.input_count() < alg.input_count()) {
    TensorDesc input{type, desc.src.shape};
    for (std::int64_t& extent : input.shape) extent = random() % 4 == 0 ? 1 : extent;
    if (rank > 0 && random() % 4 == 0) input.shape.erase(input.shape.begin());
    random_layout(random, input.shape, true, input.strides, input.offset);
    desc.more_inputs.push_back(input);
  }
  if (!desc.more_inputs.empty() && random() % 2 == 0) std::swap(desc.src, desc.more_inputs.back());
  if (random() % 3 == 0)
    random_layout(random, destination(desc).shape, false, desc.dst.strides, desc.dst.offset);
  return desc;
}

void check_mutations(const std::string& good, const std::function<void(const std::string&)>& read) {
  const std::vector<std::string> insertions{"",  "-", "0",  "9999999999", "1e999", ",",
                                            "[", "(", "\"", "'",          "\xff",  {'\0'}};
  std::mt19937 random(6);
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string bad = good;
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      const std::size_t at = random() % bad.size();
      const std::size_t length = random() % 3;
      bad.replace(at, length, insertions[random() % insertions.size()]);
    }
    try {
      read(bad);
    } catch (const Error& error) {
      CHECK(error.code() == ErrorCode::invalid_argument);
      ++refused;
    }
  }
  CHECK(refused > 1000);
  CHECK(refused < 2000);
}

}  // namespace clfold::test
