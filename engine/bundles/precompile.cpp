#include <algorithm>
#include <atomic>
#include <clfold/precompile.hpp>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "bundle_file.hpp"
#include "device_choice.hpp"
#include "families/keys.hpp"
#include "kernels/kernel_store.hpp"
#include "plan/candidates.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "targets/back_ends.hpp"
#include "transformed.hpp"
#include "tuning/tuned_pins.hpp"
#include "worker_calls.hpp"
#include "write/header.hpp"

namespace clfold {
namespace {

/// One entry of PrecompileOptions::targets, and who compiles for it.
struct Builder {
  std::string name;
  Target target;
  std::optional<CrossCompiler> clang{};
  std::string driver{};  ///< the builder_of the device, if there is no `clang`
};

struct Job {
  const Builder* builder;
  const Problem* problem;              ///< the first that needs the kernel
  std::optional<KernelConfig> config;  ///< unless the problem is a program
  Target target;
  Recipe recipe = config ? Recipe(*config) : Recipe(*problem->program);
  std::string source{};
  std::string name{};
  std::vector<Binary> binaries{};
};

Builder make_builder(const std::string& name, const std::string& device) {
  constexpr std::string_view local = "local:";
  if (name != "local" && !name.starts_with(local)) {
    const Target target = parse_target(name);
    return {name, target, CrossCompiler(target)};
  }
  const std::string target = name.substr(std::min(local.size(), name.size()));
  const DeviceFacts facts = building_for(select_device(device, target), target);
  if (facts.cuda_ordinal)
    return {name, target_for(facts, target),
            CrossCompiler(target_for(facts, target), facts.nvidia_architecture)};
  return {.name = name, .target = target_for(facts, target), .driver = builder_of(facts)};
}

std::vector<Builder> make_builders(const PrecompileOptions& options) {
  std::vector<Builder> builders;
  for (const std::string& typed : options.targets.empty() ? Words{"local"} : options.targets) {
    const std::string name = lower_case(typed);
    if (std::ranges::count(builders, name, &Builder::name) > 0) continue;
    builders.push_back(make_builder(name, options.device));
  }
  return builders;
}

/// The entries that calls of the problems can use.
Tuning used_part(const Tuning& tuning, const std::vector<Builder>& builders,
                 const std::vector<Problem>& problems) {
  Tuning used;
  for (const Builder& builder : builders) {
    for (const Problem& problem : problems) {
      const auto find = [&] { return entries_for(tuning, problem, builder.target); };
      std::ranges::move(within(name_of(problem), find), std::back_inserter(used.entries));
    }
  }
  used.merge({});
  return used;
}

std::vector<Job> list_jobs(const std::vector<Builder>& builders,
                           const std::vector<Problem>& problems, const Tuning& tuning) {
  std::vector<Job> jobs;
  for (const Builder& builder : builders) {
    std::unordered_set<KernelConfig> seen;
    std::unordered_set<ProgramDesc> programs;
    for (const Problem& problem : problems) {
      if (problem.program) {
        if (programs.insert(without_folder(*problem.program)).second)
          jobs.push_back({&builder, &problem, {}, builder.target});
        continue;
      }
      const auto add = [&](const Problem& pinned) {
        for (const auto& [config, target] : candidates_with_fallbacks(pinned, builder.target)) {
          if (seen.insert(config).second) jobs.push_back({&builder, &problem, config, target});
        }
      };
      within(name_of(problem), [&] { add(problem); });
      for (const TuningEntry& entry : entries_for(tuning, problem, builder.target))
        add({.desc = problem.desc, .pins = entry.problem.pins, .max_shape = problem.max_shape});
    }
  }
  return jobs;
}

LaunchBounds launch_bounds(const KernelConfig& config, const Target& target) {
  const std::optional<int> items = info(config.schedule).resident_items(config, policy_for(target));
  return {.kernel = kernel_name,
          .group_size = items ? config.group_size : 0,
          .resident_groups = resident_groups(config, target)};
}

/// Returns false if the source is a kernel's, and there is no libclang to check it. libclang is not
/// asked about a user's program, which may use what only its own compiler knows.
bool build(Job& job) {
  const Builder& builder = *job.builder;
  job.source = job.recipe.write(job.target);
  job.name = job.recipe.file_stem(job.source);
  job.recipe.check(job.target);
  std::optional<std::string> mistakes = "";
  LaunchBounds bounds;
  FirstLaunch launch;
  if (job.config) {
    if (job.target.dialect == Dialect::opencl) mistakes = find_mistakes(job.source, job.target);
    bounds = launch_bounds(*job.config, job.target);
    launch = {kernel_name, job.config->group_size, Signature(*job.config, job.target).sizes};
  }
  try {
    if (mistakes && !mistakes->empty())
      fail(ErrorCode::build_failed, "a kernel does not compile:\n{}key: {}", *mistakes,
           job.recipe.label);
    job.binaries =
        builder.clang
            ? builder.clang->compile(job.source, bounds)
            : std::vector{build_by_driver(builder.driver, job.target, job.source, launch)};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::build_failed) job.recipe.blame(job.target, error.what());
    throw;
  }
  return mistakes.has_value();
}

/// Refuses a problem whose operators would not come back from the bundle as they are.
void check_stored(const std::vector<Problem>& problems, std::string_view problem_file) {
  const std::vector<Problem> stored = parse_problems(problem_file);
  for (std::size_t p = 0; p < problems.size(); ++p) {
    if (problems[p].program &&
        without_folder(*problems[p].program) != without_folder(*stored[p].program)) {
      refuse("{} cannot be bundled: a program, its name, macros and operators need UTF-8 text",
             problems[p].program->file);
    }
    for (std::size_t i = 0; i < problems[p].desc.output_count(); ++i) {
      const Operator op = problems[p].desc.output(i).alg;
      if (op == stored[p].desc.output(i).alg) continue;
      refuse(
          "{} cannot be bundled: an operator needs UTF-8 text, and a name that no other in its "
          "problem has",
          op.name());
    }
  }
}

/// Each thread waits on one process at a time. The first failure stops them all.
void build_all(std::vector<Job>& jobs, const PrecompileOptions& options, Log& log) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> all_checked = true;
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < jobs.size(); i = next++) {
        if (!within(name_of(*jobs[i].problem), [&] { return build(jobs[i]); })) all_checked = false;
        const std::scoped_lock lock(mutex);
        if (options.progress && !failure) options.progress(++done, jobs.size());
      }
    } catch (...) {
      next = jobs.size();
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  if (options.progress) options.progress(0, jobs.size());
  const std::size_t processes = options.jobs > 0
                                    ? static_cast<std::size_t>(options.jobs)
                                    : std::max(std::thread::hardware_concurrency(), 1U);
  {
    std::vector<std::jthread> threads(std::min(processes, jobs.size()));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  if (failure) std::rethrow_exception(failure);
  if (!all_checked) log.info("there is no libclang to check the kernels");
}

}  // namespace

Bundle precompile(const std::vector<Problem>& problems, const PrecompileOptions& options) {
  if (problems.empty()) refuse("there are no problems to precompile");
  if (options.jobs < 0) refuse("jobs is {}; use a count, or 0 for one per core", options.jobs);
  const std::string problem_file =
      fmt::format("[\n{}\n]\n", fmt::join(transformed(problems, to_json), ",\n"));
  check_stored(problems, problem_file);

  Log log = make_log(std::nullopt, options.log_sink);
  const std::vector<Builder> builders = make_builders(options);
  const Tuning tuning =
      used_part(chosen_tuning(options.tuning).value_or(Tuning()), builders, problems);
  const std::string tuning_file = tuning.to_json();
  std::vector<Job> jobs = list_jobs(builders, problems, tuning);
  BundleContents contents{version(), problem_file, tuning_file, {}, {}};
  for (const Builder& builder : builders) {
    contents.targets.emplace_back(builder.name);
    if (builder.clang && !builder.clang->caveat().empty()) {
      log.warn(builder.clang->caveat());
    }
  }
  build_all(jobs, options, log);
  for (const Job& job : jobs) {
    BundleKernel& kernel = contents.kernels.emplace_back(
        BundleKernel{job.builder->name, job.name, job.recipe.label, job.source});
    for (const Binary& binary : job.binaries) {
      kernel.binaries.push_back({binary.format, binary.built_for, binary.bytes});
    }
  }
  const std::string bytes = pack_bundle(contents);
  return Bundle(std::as_bytes(std::span(bytes)));
}

std::string assembly(const KernelConfig& config, const Target& target) {
  if (back_end_of(target).triple == "spir64") {
    refuse("target {} has no assembly; use nvidia:sm_NN or amd:gfxNNN", target.name);
  }
  return CrossCompiler(target).assembly(generate(config, target), launch_bounds(config, target));
}

}  // namespace clfold
