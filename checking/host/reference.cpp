#include "host/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <future>
#include <numeric>
#include <thread>

#include "host/applied.hpp"
#include "strings.hpp"

namespace clfold::checking {
namespace {

Real accumulator_epsilon(const ReductionDesc& desc, std::span<const std::size_t> taken, Type dst) {
  const auto is_wide = [](Type type) { return type == Type::f64 || type == Type::c128; };
  const bool wide = is_wide(dst) || std::ranges::any_of(taken, [&](std::size_t i) {
                      return is_wide(desc.input(i).type);
                    });
  return wide ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
}

Expected with_initial(Expected result, Real initial, Alg alg, Real epsilon) {
  if (alg == Alg::mul)
    return {result.value * initial,
            (result.tolerance + (result.tolerance > 0 ? 2 * epsilon * std::abs(result.value) : 0)) *
                std::abs(initial)};
  if (alg == Alg::sum || alg == Alg::dot)
    return {result.value + initial,
            result.tolerance + (result.tolerance > 0 ? 2 * epsilon * std::abs(initial) : 0)};
  const bool replaces =
      std::isnan(initial) || (alg == Alg::min ? initial < result.value : initial > result.value);
  return replaces ? Expected{initial} : result;
}

bool agrees(Real actual, Expected expected, Alg alg, Type type) {
  if (expected.undecided) return true;
  const Real nearest = narrow(expected.value, type);
  if (std::isnan(nearest)) return std::isnan(actual);
  if (actual == nearest) {
    return (alg != Alg::min && alg != Alg::max) || expected.tolerance > 0 ||
           std::signbit(actual) == std::signbit(nearest);
  }
  return std::isfinite(expected.value) &&
         narrow(expected.value - expected.tolerance, type) <= actual &&
         actual <= narrow(expected.value + expected.tolerance, type);
}

/// Views of the broadcast shape whose offsets number the outputs, and each output's elements.
std::array<View, 2> numbering_of(const ReductionDesc& desc) {
  const View all = broadcast(desc, 0);
  const std::vector<bool> reduced = reduced_in(desc, all);
  const View blank{all.shape, std::vector<std::int64_t>(all.shape.size())};
  std::array views{blank, blank};
  std::array<std::int64_t, 2> strides{1, 1};
  for (std::size_t axis = all.shape.size(); axis-- > 0;) {
    const std::size_t part = reduced[axis] ? 1 : 0;
    views.at(part).strides[axis] =
        std::exchange(strides.at(part), strides.at(part) * all.shape[axis]);
  }
  return views;
}

}  // namespace

std::vector<std::size_t> inputs_taken(const Operator& op) {
  std::vector<std::size_t> taken;
  if (!op.built_in()) return {};
  while (op.map().empty() && taken.size() < op.input_count()) taken.push_back(taken.size());
  if (op.map().empty()) return taken;
  for (const std::string& part : split(op.map(), ',')) {
    const std::string name = without_spaces(part);
    const std::optional<int> number = name == "x" ? 0 : parse_integer<int>(name.substr(1));
    if (name[0] != 'x' || !number || std::isdigit(name.back() == 'x' ? '0' : name[1]) == 0)
      return {};
    taken.push_back(static_cast<std::size_t>(*number));
  }
  return taken;
}

Reference::Reference(const ReductionDesc& desc, Buffers inputs, std::size_t output)
    : desc_(desc),
      inputs_(std::move(inputs)),
      alg_(desc.output(output).alg.built_in().value()),
      taken_(inputs_taken(desc.output(output).alg)),
      initial_(desc.output(output).dst.initial),
      dst_type_(destination(desc, output).type),
      epsilon_(accumulator_epsilon(desc, taken_, dst_type_)),
      post_ops_(desc, inputs_, output, epsilon_),
      values_(alg_ == Alg::histogram
                  ? desc.histogram_bins
                  : (desc.q ? std::ssize(desc.q->values()) : desc.k.value_or(1))) {
  for (std::size_t i = 0; i < desc.input_count(); ++i) axes_.push_back(split_axes(desc, i));
  if (!list_names(desc).empty()) groups_.emplace(desc, inputs_);
  if (!has_result_for_each(alg_)) return;
  const bool weighted =
      (alg_ == Alg::layer_norm || alg_ == Alg::rms_norm) && desc.alg.map().empty();
  while (weighted && taken_.size() < std::min<std::size_t>(desc.more_inputs.size() + 1, 3))
    taken_.push_back(taken_.size());
  numbering_ = numbering_of(desc);
  const std::int64_t groups =
      desc.keys ? desc.keys->bins : (desc.segments ? desc.segments->count : 1);
  // Short outputs are many, and quick to sum up again for each element.
  if (usual_count(desc) > 8 || groups_)
    summaries_ =
        std::vector<KnownSummary>(static_cast<std::size_t>(groups * axes_[0].first.count()));
  if (groups_) row_groups_.resize(static_cast<std::size_t>(axes_[0].second.count()), -1);
  for (std::int64_t group = 0; groups_ && group < groups; ++group) {
    for (const std::int64_t row : groups_->rows(group))
      row_groups_[static_cast<std::size_t>(row)] = group;
  }
}

/// An extreme of nothing is the type's limit. It is NaN instead if floats were there, and all of
/// them were left out, and there is no initial value.
Expected Reference::of_elements(const Elements& elements, bool has_none) const {
  const Type type = elements.run(0).type;
  Expected result = fold(elements, alg_);
  const bool is_extreme = alg_ == Alg::min || alg_ == Alg::max || alg_ == Alg::absmax;
  if (is_extreme && std::isnan(result.value) && (has_none || initial_ || !is_float(type)) &&
      elements.for_each([](Real, auto) {}) == 0) {
    const Real limit =
        alg_ == Alg::min ? HUGE_VALL : (alg_ == Alg::max && type != Type::boolean ? -HUGE_VALL : 0);
    result = {is_float(type) ? limit : narrow(limit, type)};
  }
  if (!initial_) return result;
  const Real initial = std::visit([](auto value) { return static_cast<Real>(value); }, *initial_);
  return with_initial(
      result, is_float(type) && epsilon_ > DBL_EPSILON ? narrow(initial, Type::f32) : initial, alg_,
      epsilon_);
}

std::vector<Expected> Reference::values_of(const Elements& elements, bool has_none) const {
  if (alg_ == Alg::histogram) return histogram(elements);
  if (alg_ >= Alg::quantile) return selection(elements, alg_);
  return {of_elements(elements, has_none)};
}

std::array<Run, max_sources + 1> Reference::runs_of(std::int64_t kept) const {
  std::array<Run, max_sources + 1> runs{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const TensorDesc& input = desc_.input(i);
    const auto size = static_cast<std::int64_t>(inputs_[i].empty() ? 0 : size_of(input.type));
    runs[i] = {&axes_[i].second, input.type, size,
               inputs_[i].data() + (input.offset + axes_[i].first.offset(kept)) * size};
  }
  return runs;
}

/// The elements of ragged data are copied together, into a dense row.
template <class Use>
auto Reference::with_elements(std::int64_t output, Use use) const {
  const std::int64_t width = axes_[0].first.count();
  const Integers rows = groups_ ? groups_->rows(output / width) : Integers();
  const View row{{std::ssize(rows)}, {1}};
  std::array<Run, max_sources + 1> runs = runs_of(output % width);
  std::array<Bytes, max_sources + 1> copies;
  for (std::size_t i = 0; groups_ && i < axes_.size(); ++i) {
    Run& run = runs[i];
    std::int64_t position = groups_->start(output / width);
    for (const std::int64_t each : rows) {
      const std::byte* at = run.start + (follows_indices(desc_, i) ? position++ : each) *
                                            run.view->strides[0] * run.size;
      copies[i].insert(copies[i].end(), at, at + run.size);
    }
    run = {&row, run.type, run.size, copies[i].data()};
  }
  return use(Elements{desc_, std::span(runs).first(axes_.size()), taken_, epsilon_}, rows);
}

Summary Reference::summary_of(std::int64_t output) const {
  const auto find = [&] {
    return with_elements(output, [&](const Elements& elements, const auto&) {
      return summarise(elements, alg_, dst_type_);
    });
  };
  if (summaries_.empty()) return find();
  KnownSummary& known = summaries_[static_cast<std::size_t>(output)];
  std::call_once(known.found, [&] { known.summary = find(); });
  return known.summary;
}

Expected Reference::of_element(std::int64_t number) const {
  const std::int64_t kept = numbering_[0].offset(number);
  const std::int64_t index = numbering_[1].offset(number);
  const std::int64_t group = groups_ ? row_groups_[static_cast<std::size_t>(index)] : 0;
  if (group < 0) return left_out(alg_);
  const std::array runs = runs_of(kept);
  return applied({desc_, std::span(runs).first(axes_.size()), taken_, epsilon_}, index, alg_,
                 summary_of(group * axes_[0].first.count() + kept));
}

std::vector<Expected> Reference::of_output(std::int64_t number) const {
  if (groups_) {  // with_elements counts the segments or bins slowest
    const std::vector<std::int64_t>& kept = axes_[0].first.shape;
    const auto after =
        kept.begin() + static_cast<std::ptrdiff_t>(rows_axis(desc_, kept.size() + 1));
    const std::int64_t inner =
        std::accumulate(after, kept.end(), std::int64_t{1}, std::multiplies());
    const std::int64_t groups = desc_.keys ? desc_.keys->bins : desc_.segments->count;
    number = number / inner % groups * axes_[0].first.count() + number / inner / groups * inner +
             number % inner;
  }
  const std::array positions{Alg::argmin,      Alg::argmax,  Alg::last_argmin,
                             Alg::last_argmax, Alg::argtopk, Alg::argbottomk};
  return with_elements(number, [&](const Elements& elements, const Integers& rows) {
    std::vector<Expected> results = values_of(elements, groups_ && rows.empty());
    if (!desc_.keys || std::ranges::count(positions, alg_) == 0) return results;
    for (Expected& result : results) {  // which then names a row
      if (result.value >= 0)
        result.value = static_cast<Real>(rows[static_cast<std::size_t>(result.value)]);
    }
    return results;
  });
}

Expected Reference::at(std::int64_t number) const {
  if (has_result_for_each(alg_)) return of_element(number);
  const std::int64_t result = number / values_;
  if (values_ == 1) return post_ops_.apply(of_output(result).front(), number);
  constexpr std::size_t most_recent = 1024;
  std::unique_lock lock(mutex_);
  if (!recent_.contains(result)) {
    lock.unlock();
    std::vector<Expected> values = of_output(result);
    lock.lock();
    if (recent_.size() >= most_recent) recent_.clear();
    recent_[result] = std::move(values);
  }
  return post_ops_.apply(recent_[result][static_cast<std::size_t>(number % values_)], number);
}

std::string describe_mismatch(const Operator& alg, Type type, std::int64_t number, Real actual,
                              Expected expected) {
  if (agrees(actual, expected, alg.built_in().value_or(Alg::sum), type)) return "";
  return fmt::format("{} {} is {}, but should be {}", alg.name(), number, to_text(actual, type),
                     to_text(narrow(expected.value, type), type));
}

std::string find_mismatch(const ReductionDesc& desc, const Buffers& inputs, const Buffers& results,
                          std::size_t output) {
  const TensorDesc dst = destination(desc, output);
  const Operator alg = desc.output(output).alg;
  const View dst_view = View::of(dst);
  const Reference reference(desc, inputs, output);
  const auto dst_size = static_cast<std::int64_t>(size_of(dst.type));

  const auto check = [&](std::int64_t begin, std::int64_t end) -> std::string {
    for (std::int64_t n = begin; n < end; ++n) {
      const Expected expected = reference.at(n);
      const std::int64_t at = (dst.offset + dst_view.offset(n)) * dst_size;
      for (const std::span<const std::byte> result : results) {
        std::string mismatch =
            describe_mismatch(alg, dst.type, n, load(dst.type, result.data() + at), expected);
        if (!mismatch.empty()) return mismatch;
        if (parts_of(dst.type) == 1) continue;
        mismatch = describe_mismatch(alg, dst.type, n, load(dst.type, result.data() + at, 1),
                                     {expected.imaginary, expected.tolerance});
        if (!mismatch.empty()) return "the imaginary part of " + mismatch;
      }
    }
    return "";
  };

  const std::int64_t outputs = dst_view.count();
  const std::int64_t threads =
      inputs[0].size() < (1 << 20) ? 1 : std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<std::string>> parts;
  parts.reserve(static_cast<std::size_t>(threads));
  for (std::int64_t t = 0; t < threads; ++t) {
    parts.push_back(std::async(threads > 1 ? std::launch::async : std::launch::deferred, check,
                               outputs * t / threads, outputs * (t + 1) / threads));
  }
  for (std::future<std::string>& part : parts) {
    if (std::string mismatch = part.get(); !mismatch.empty()) return mismatch;
  }
  return "";
}

}  // namespace clfold::checking
