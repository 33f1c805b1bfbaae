// Every level and form of the header against the host, on each back end that the device can run.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "header_cases.hpp"

namespace clfold::test::conformance_test {
namespace {

using Shape = std::array<std::size_t, 3>;

constexpr std::size_t groups = 2;
constexpr std::array forms{"subgroup_reduce",
                           "subgroup_all_reduce",
                           "partial",
                           "heads",
                           "tails",
                           "strided",
                           "shuffle",
                           "broadcast",
                           "group_reduce",
                           "partly active group_reduce",
                           "partly active group_all_reduce",
                           "group_all_reduce",
                           "fixed_group_reduce"};

template <class Keep>
Items those(Items items, Keep keep) {
  std::erase_if(items, [&](std::size_t i) { return !keep(i); });
  return items;
}

Items run_of(std::size_t first, std::size_t count) {
  Items items(count);
  std::iota(items.begin(), items.end(), first);
  return items;
}

bool same(Real a, Real b) {
  return std::isnan(b) ? std::isnan(a) : a == b && std::signbit(a) == std::signbit(b);
}

/// One launch of levels.cl.
class Run {
 public:
  Run(const cl::Program& program, int parts, const HeaderCase& op, Shape shape, std::size_t width,
      std::size_t seed)
      : op_(op), shape_(shape), size_(shape[0] * shape[1] * shape[2]), width_(width) {
    std::mt19937 random(seed);
    stride_ = std::max<std::size_t>(width >> random() % 4, 1);
    const auto odds = 2 + random() % 12;
    for (std::size_t i = 0; i < groups * size_; ++i) {
      in_.push_back(op.draw(random));
      const bool idle_group = i / size_ == 1 && seed % 3 == 0;
      choices_.insert(choices_.end(), {static_cast<Real>(!idle_group && random() % odds == 0),
                                       static_cast<Real>(random() % (width + 2)),
                                       static_cast<Real>(random() % width)});
    }
    const cl::Buffer in = to_device(in_, op.in);
    const cl::Buffer out = to_device(Values(forms.size() * in_.size(), 77), op.out);
    const cl::Buffer places = to_device(Values(4 * in_.size()), Type::u32);
    const cl::Buffer totals = to_device(Values(16), Type::u64);
    const cl::Buffer ends = to_device(Values(2), op.out);
    const cl::Buffer words = to_device(Values(2), Type::u32);
    const auto turn_totals = [&] {
      launch(program, "totals_" + op.name, 1, 1, in, ends, words, totals,
             static_cast<cl_uint>(size_));
    };
    turn_totals();
    const Values needed = to_host(words, Type::u32);
    for (int part = 0; part < parts; ++part) {
      launch(program, fmt::format("part{}_{}", part, op.name),
             {groups * shape[0], shape[1], shape[2]}, {shape[0], shape[1], shape[2]}, in,
             to_device(choices_, Type::u32), out, places, totals, static_cast<cl_uint>(width),
             static_cast<cl_uint>(stride_),
             cl::Local(4 * (size_ + static_cast<std::size_t>(needed[0]))),
             cl::Local(4 * static_cast<std::size_t>(needed[1])));
    }
    turn_totals();
    out_ = to_host(out, op.out);
    places_ = to_host(places, Type::u32);
    totals_ = to_host(ends, op.out);
  }

  /// Sub-groups are runs of work-items. Only a new row of the group may cut one short.
  [[nodiscard]] bool has_proper_subgroups(std::size_t lanes) const {
    for (std::size_t i = 0; i < in_.size(); ++i) {
      const bool starts = place(i, lane) == 0;
      const bool ends = place(i, lane) + 1 == place(i, lane_count);
      const bool last = (i + 1) % size_ == 0;
      const std::size_t id = i % size_ == 0 ? 0 : place(i - 1, subgroup) + (starts ? 1 : 0);
      if (place(i, subgroup) != id || place(i, lane_count) > lanes || (i % size_ == 0 && !starts))
        return false;
      if (last ? !ends || place(i, subgroup_count) != id + 1
               : place(i + 1, lane) != (ends ? 0 : place(i, lane) + 1))
        return false;
      if (ends && place(i, lane_count) < lanes && (i + 1) % shape_[0] != 0) return false;
    }
    return true;
  }

  [[nodiscard]] std::string first_mistake() const {
    for (std::size_t i = 0; i < in_.size(); ++i) {
      const auto wanted = folded_into(i);
      for (std::size_t form = 0; form < forms.size(); ++form) {
        const Real actual = out_[i * forms.size() + form];
        if (!wanted[form] || same(actual, op_.fold(in_, *wanted[form]))) continue;
        return fmt::format("{} gives {} in work-item {}, not {}", forms[form], actual, i,
                           op_.fold(in_, *wanted[form]));
      }
    }
    for (std::size_t t = 0; t < (op_.has_atomic ? 2 : 1); ++t) {
      Items items =
          those(run_of(0, in_.size()), [&](std::size_t i) { return flag(i) == (t == 0); });
      items.push_back(0);  // which the total started as
      if (same(totals_[t], op_.fold(in_, items))) continue;
      return fmt::format("{} gives {}, not {}", t == 0 ? "device_reduce" : "atomic", totals_[t],
                         op_.fold(in_, items));
    }
    return "";
  }

 private:
  enum Place { subgroup, lane, lane_count, subgroup_count };

  [[nodiscard]] std::size_t place(std::size_t i, Place what) const {
    return static_cast<std::size_t>(places_[4 * i + what]);
  }
  [[nodiscard]] std::size_t choice(std::size_t i, std::size_t which) const {
    return static_cast<std::size_t>(choices_[3 * i + which]);
  }
  [[nodiscard]] bool flag(std::size_t i) const { return choice(i, 0) != 0; }

  /// For each form, the work-items whose fold this one must get, if it gets any.
  [[nodiscard]] std::array<std::optional<Items>, forms.size()> folded_into(std::size_t i) const {
    const std::size_t first = i - place(i, lane) % width_;
    const Items team = run_of(first, std::min(width_, place(i, lane_count) - place(first, lane)));
    const Items group = run_of(i - i % size_, size_);
    const Items active = those(group, [&](std::size_t j) { return flag(j); });
    const auto only = [](bool condition, Items items) {
      return condition ? std::optional(std::move(items)) : std::nullopt;
    };
    const auto segment = [&](std::size_t back) {  // a flag this far back starts a segment
      std::size_t end = i + 1;
      while (end <= team.back() && !flag(end - back)) ++end;
      return only(i == first || flag(i - back), run_of(i, end - i));
    };
    return {
        only(i == first, team),
        team,
        only(i == first, run_of(first, std::min(choice(first, 1), team.size()))),
        segment(0),
        segment(1),
        those(team, [&](std::size_t j) { return (j - first) % stride_ == (i - first) % stride_; }),
        Items{team[choice(i, 2) % team.size()]},
        Items{team[choice(first, 2) % team.size()]},
        only(i == group[0], group),
        only(i == group[0], active),
        those(group, [&](std::size_t j) { return !flag(j); }),
        group,
        only(i == group[0], active)};
  }

  const HeaderCase& op_;
  Shape shape_;
  std::size_t size_;
  std::size_t width_;
  std::size_t stride_ = 1;
  Values in_;
  Values choices_;
  Values out_;
  Values places_;
  Values totals_;
};

/// The first case takes every shape and every width, and the others a few in turn. Emulated lanes
/// get one plain state and one of several words. With full(), all is crossed with all.
void check_levels(const Lanes& lanes) {
  std::vector<HeaderCase> cases = header_cases();
  const std::set<std::string> few{"sum_f32", "residues_u8"};
  std::erase_if(cases, [&](const HeaderCase& each) {
    if (lesser_device() && size_of(each.in) == 8) return true;
    return lanes.emulated && !full() && !few.contains(each.name);
  });
  ProgramDesc desc = levels_program(cases);
  desc.defines["IN_PARTS"] = lanes.emulated ? "1" : "0";
  const cl::Program program = lanes.build(desc);
  const auto s = static_cast<std::size_t>(lanes.subgroup_size);
  const std::vector<Shape> shapes{{2 * s, 1, 1}, {s + 1, 1, 1}, {s, 1, 1},
                                  {5, 3, 1},     {s, 2, 2},     {1, 1, 1},
                                  {3, 5, 7},     {5, 1, 1},     {3 * s - 1, 1, 1}};
  const auto widths = static_cast<std::size_t>(std::bit_width(s));
  std::size_t seed = 0;
  for (std::size_t c = 0; c < cases.size(); ++c) {
    for (std::size_t turn = 0; turn < shapes.size() * widths; ++turn) {
      const bool usual = c == 0 ? turn < shapes.size() || turn % shapes.size() < 2
                                : turn < 2 || turn == 2 + c * 7 % (shapes.size() * widths - 2);
      if (!usual && !full()) continue;
      const Shape shape = shapes[turn % shapes.size()];
      const std::size_t width = s >> turn / shapes.size();
      INFO(lanes.name, ": ", cases[c].name, " in groups of ", shape[0], "x", shape[1], "x",
           shape[2], ", width ", width);
      const Run run(program, lanes.emulated ? 4 : 1, cases[c], shape, width, ++seed);
      REQUIRE(run.has_proper_subgroups(s));
      CHECK(run.first_mistake() == "");
    }
  }
}

TEST_SUITE_BEGIN("conformance");

TEST_CASE("every level and form gives the host's result") {
  for (const Lanes& lanes : real_lanes()) check_levels(lanes);
}

TEST_SUITE_END();

// PoCL takes minutes to compile the model, so tests/oclgrind/oclgrind.sh runs it.
TEST_SUITE_BEGIN("amd_model");

TEST_CASE("AMD's lane moves, as modelled, give the host's result") {
  for (const Lanes& lanes : modelled_amd_lanes()) check_levels(lanes);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::conformance_test
