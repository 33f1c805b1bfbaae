#include "driver_check.hpp"

#include "environment.hpp"
#include "trial.hpp"

namespace clfold {
namespace {

struct TestedDriver {
  std::string_view platform;
  std::string_view version;  ///< how the driver's version starts
};

/// The test suites have passed on each of these.
constexpr auto tested_drivers = std::to_array<TestedDriver>({
    {"NVIDIA CUDA", "580."},
    {"CUDA", "13.0"},
    {"Portable Computing Language", "3.1"},
    {"Oclgrind", "Oclgrind 21.10"},
});

bool is_tested(const DeviceFacts& facts) {
  return std::ranges::any_of(tested_drivers, [&](const TestedDriver& tested) {
    return facts.platform == tested.platform && facts.driver.starts_with(tested.version);
  });
}

/// Raise this with any change to the problems, so that earlier verdicts no longer count.
constexpr int check_version = 1;

/// Between them these take the main loops, remainders and edges of rows and columns, and a merge.
std::vector<ReductionDesc> known_problems() {
  return {{.src = {Type::f32, {100}}},
          {.src = {Type::f32, {7, 2347}}, .axes = {1}},
          {.alg = Alg::argmax, .src = {Type::s8, {300001}}},
          {.alg = Alg::variance, .src = {Type::f16, {203, 72}}, .axes = {0}}};
}

/// Describes a wrong answer, or returns an empty string.
std::string find_fault(const BinaryStore& binaries) {
  const std::shared_ptr<void> sign = binaries.compiling();
  const Engine engine = engine_beside(binaries.device, {.target = binaries.target.name,
                                                        .cache = {.max_bytes = 0},
                                                        .log_level = LogLevel::off,
                                                        .jit = true,
                                                        .tuning = Tuning(),
                                                        .check_driver = false});
  for (const ReductionDesc& desc : known_problems()) {
    const std::vector<checking::Bytes> inputs = checking::random_inputs(desc, 1);
    const Reduction reduction = engine.create(desc);
    const std::string wrong = checking::judge(engine, reduction, inputs,
                                              {checking::run_guarded(engine, reduction, inputs)});
    if (!wrong.empty()) return fmt::format("for {}, {}", to_json({.desc = desc}), wrong);
  }
  return "";
}

}  // namespace

DriverCheck::DriverCheck(BinaryStore& binaries, Log& log, const EngineOptions& options)
    : binaries_(binaries), log_(log) {
  if (!is_on(options.check_driver, "CLFOLD_CHECK_DRIVER") || !binaries.jit ||
      is_tested(binaries.device.facts))
    fault_ = "";
}

void DriverCheck::require() {
  const std::scoped_lock lock(mutex_);
  const DeviceFacts& facts = binaries_.device.facts;
  if (!fault_) {
    const std::string question = fmt::format("check {} of the driver, by clfold {} for target {}",
                                             check_version, version(), binaries_.target.name);
    fault_ = binaries_.remembered(question, [&] {
      log_.info("checking {} {}, on which clfold has not been tested", facts.platform,
                facts.driver);
      return find_fault(binaries_);
    });
  }
  if (fault_->empty()) return;
  unsupported(
      "the driver {} {} gives wrong results on {} with target {}: {}. Choose another device or "
      "target, or update the driver. To use it all the same, set CLFOLD_CHECK_DRIVER=0",
      facts.platform, facts.driver, facts.name, binaries_.target.name, *fault_);
}

}  // namespace clfold
