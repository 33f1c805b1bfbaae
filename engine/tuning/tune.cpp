// The search for pins: from the planner's choice, one field at a time, while that helps.
#include <algorithm>
#include <chrono>
#include <clfold/tuning.hpp>
#include <cmath>
#include <set>
#include <sstream>

#include "families/family.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"
#include "spot_check.hpp"
#include "timing.hpp"
#include "tuning/tuned_pins.hpp"

namespace clfold {
namespace {

using Clock = std::chrono::steady_clock;
using Trials = std::vector<checking::Trial>;

/// A smaller gain is within the noise.
constexpr double worthwhile_ratio = 0.98;

/// The pins that differ from `best` in one field, which `fixed` leaves free. Pins that need no new
/// kernel come first.
std::vector<Pins> neighbours(const Pins& best, const KernelConfig& key, const Pins& fixed) {
  std::vector<Pins> all;
  const auto vary = [&]<class Value>(std::optional<Value> Pins::*field,
                                     std::initializer_list<Value> values) {
    if (fixed.*field) return;
    for (const Value value : values) all.emplace_back(best).*field = value;
  };
  const int threads = key.threads_per_eu;
  vary(&Pins::local_acc,
       {key.local_acc * 2, key.local_acc / 2, key.local_acc * 4, key.local_acc / 4});
  vary(&Pins::threads_per_eu,
       {threads * 2, threads / 2, threads * 3 / 2, threads * 8, threads / 16, 48});
  vary(&Pins::full_unroll_factor, {key.full_unroll_factor * 2, key.full_unroll_factor / 2});
  vary(&Pins::global_acc,
       {GlobalAcc::none, GlobalAcc::atomic, GlobalAcc::ordered, GlobalAcc::two_pass});
  vary(&Pins::vect_size, {key.vect_size / 2, key.vect_size * 2});
  vary(&Pins::group_size, {key.group_size / 2, key.group_size * 2});
  vary(&Pins::tail_unroll_factor, {key.tail_unroll_factor * 2, key.tail_unroll_factor / 2});
  vary(&Pins::preload, {!key.preload});
  for (const Schedule schedule :
       fixed.schedule ? std::vector<Schedule>() : pinnable(key.grouping, work_of(key), nullptr)) {
    // Another schedule starts afresh, since its fields mean other things.
    if (info(schedule).columns == info(key.schedule).columns || key.grouping != Grouping::axes)
      all.emplace_back(fixed).schedule = schedule;
  }
  return all;
}

class Search {
 public:
  Search(const Engine& engine, const Problem& problem)
      : engine_(engine),
        entry_{engine.device().name, engine.target().name, {problem.name, problem.desc}},
        fixed_(problem.pins),
        best_pins_(with_schedule({.desc = problem.desc}, engine.target())),
        inputs_(engine, checking::inputs_for(problem, 1)),
        untuned_(engine.create(problem.desc, best_pins_)),
        best_(untuned_),
        spots_(problem.desc, 256),
        best_trials_(inputs_.trials(engine, untuned_)) {
    best_trials_.front().enqueue();
    const checking::SpotCheck::Values values = spots_.read(best_trials_.front());
    spots_.expect(*inputs_.data, values);
    if (const std::string wrong = spots_.mismatch(values); !wrong.empty())
      fail(ErrorCode::driver, "the untuned kernel is wrong: {}", wrong);
    is_new(untuned_.plan());
  }

  /// Starts from the problem's own pins, or else tries the `earlier` winner. `has_time` is asked
  /// before each other candidate.
  TuningEntry run(const Pins& earlier, const std::function<bool()>& has_time) && {
    const bool pinned = !fixed_.fields().empty();
    const Problem start{.desc = entry_.problem.desc, .pins = pinned ? fixed_ : earlier};
    bool moved = attempt(with_schedule(start, engine_.target()), pinned);
    if (pinned && !moved) best_pins_ = with_schedule(start, engine_.target());
    while (improve(has_time)) moved = true;
    const std::vector<double> times = race(inputs_.trials(engine_, untuned_), {7, 10000});
    entry_.microseconds = entry_.untuned_microseconds = times[1];
    if (!moved || times[0] >= worthwhile_ratio * times[1]) return entry_;
    if (!checking::judge(engine_, best_, *inputs_.data,
                         {checking::run_guarded(engine_, best_, *inputs_.data)})
             .empty()) {
      ++entry_.rejected;
      return entry_;
    }
    entry_.microseconds = times[0];
    entry_.problem.pins = best_pins_;
    return entry_;
  }

 private:
  /// Pins the planner's own schedule, since any pin keeps the engine's tuning from applying.
  static Pins with_schedule(const Problem& problem, const Target& target) {
    Pins pins = problem.pins;
    pins.schedule = main_phase(plan(problem.desc, target, pins)).config.schedule;
    return pins;
  }

  bool is_new(const Plan& planned) {
    Phase phase = main_phase(planned);
    phase.config.threads_per_eu = 0;  // it shows in the groups and splits, if it matters
    std::ostringstream text;
    text << phase.config << ' ' << phase.groups << ' ' << phase.splits;
    return seen_.insert(text.str()).second;
  }

  /// The times of the best so far, and of the `other`.
  [[nodiscard]] std::vector<double> race(const Trials& other, checking::Pace pace) const {
    const auto calls = [](const Trials& trials) {
      return [&trials](std::size_t i) { trials[i % trials.size()].enqueue(); };
    };
    return checking::time_in_turns(engine_, {calls(best_trials_), calls(other)}, other.size(),
                                   pace);
  }

  std::optional<Reduction> create_if_new(const Pins& pins) {
    try {
      const ReductionDesc& desc = entry_.problem.desc;
      if (is_new(plan(desc, engine_.target(), pins))) return engine_.create(desc, pins);
    } catch (const Error& error) {
      // Pins can be impossible, or ask more of the compiler or the device than it has.
      if (error.code() == ErrorCode::not_precompiled || error.code() == ErrorCode::driver) throw;
    }
    return {};
  }

  /// Moves to a candidate that is right, if it wins two races or is `required`.
  bool attempt(const Pins& pins, bool required) {
    const std::optional<Reduction> candidate = create_if_new(pins);
    if (!candidate) return false;
    Trials trials = inputs_.trials(engine_, *candidate);
    for (const checking::Trial& trial : trials) trial.enqueue();
    if (!spots_.mismatch(spots_.read(trials.back())).empty()) {
      ++entry_.rejected;
      return false;
    }
    ++entry_.candidates;
    const auto wins = [&](checking::Pace pace) {
      const std::vector<double> times = race(trials, pace);
      return times[1] < worthwhile_ratio * times[0];
    };
    if (!required && !(wins({1, 2000}) && wins({5, 3000}))) return false;
    best_pins_ = pins;
    best_ = *candidate;
    best_trials_ = std::move(trials);
    return true;
  }

  bool improve(const std::function<bool()>& has_time) {
    const std::vector<Pins> all = neighbours(best_pins_, main_phase(best_.plan()).config, fixed_);
    return std::ranges::any_of(
        all, [&](const Pins& pins) { return has_time() && attempt(pins, false); });
  }

  const Engine& engine_;
  TuningEntry entry_;
  Pins fixed_;
  Pins best_pins_;
  checking::Rotation inputs_;
  Reduction untuned_;
  Reduction best_;
  checking::SpotCheck spots_;
  Trials best_trials_;
  std::set<std::string> seen_;
};

/// The first problem of each class that launches a kernel.
std::vector<Problem> one_of_each_class(const std::vector<Problem>& problems, const Target& target) {
  std::vector<Problem> chosen;
  std::set<std::string> classes;
  for (const Problem& problem : problems) {
    if (problem.program) continue;
    within(name_of(problem), [&] {
      if (!plan(problem.desc, target, problem.pins).phases.empty() &&
          classes.insert(shape_class(check(problem.desc))).second)
        chosen.push_back(problem);
    });
  }
  return chosen;
}

}  // namespace

Tuning tune(const Engine& engine, const std::vector<Problem>& problems,
            const TuneOptions& options) {
  constexpr double most_seconds = 1e6;
  if (std::isnan(options.seconds) || options.seconds <= 0 || options.seconds > most_seconds)
    refuse("seconds is {}; use a number above 0, up to {}", options.seconds, most_seconds);
  const std::vector<Problem> chosen = one_of_each_class(problems, engine.target());
  const TunedPins earlier(options.earlier, engine.device(), engine.target());
  const auto start = Clock::now();
  const auto used = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const auto report = [&](double seconds) {
    if (!options.progress) return;
    options.progress(static_cast<std::size_t>(1000 * std::min(seconds, options.seconds)),
                     static_cast<std::size_t>(1000 * options.seconds));
  };
  Tuning tuning;
  for (const Problem& problem : chosen) {
    if (options.stop.stop_requested()) break;
    // The time that one search leaves over goes to the later searches.
    const double end = used() + (options.seconds - used()) /
                                    static_cast<double>(chosen.size() - tuning.entries.size());
    const auto has_time = [&] {
      report(used());
      return used() < end && !options.stop.stop_requested();
    };
    report(used());
    tuning.entries.push_back(within(name_of(problem), [&] {
      checking::require_room(engine, problem.desc);
      return Search(engine, problem)
          .run(earlier.find(check(problem.desc), {}, engine.target()), has_time);
    }));
  }
  report(options.seconds);
  return tuning;
}

}  // namespace clfold
