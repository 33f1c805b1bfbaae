// `precompile` and `bundle`.
#include <iostream>

#include "commands.hpp"
#include "environment.hpp"
#include "files.hpp"
#include "progress.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

namespace fs = std::filesystem;

bool is_bundle(const std::string& path) {
  return within(path, [&] { return MappedFile(path).text().starts_with("clfold bundle"); });
}

int list(const Bundle& bundle) {
  std::cout << fmt::format("made by clfold {} for {}\n", bundle.release(),
                           fmt::join(bundle.targets(), ", "));
  for (const Problem& problem : bundle.problems())
    std::cout << "problem  " << to_json(problem) << '\n';
  for (const TuningEntry& entry : bundle.tuning().entries)
    std::cout << fmt::format("tuned    {} on {}\n", to_json(entry.problem), entry.device);
  for (const BundleKernel& kernel : bundle.kernels()) {
    std::cout << fmt::format("kernel   {} for {}\n  {}\n", kernel.name, kernel.target, kernel.key);
    for (const BundleBinary& binary : kernel.binaries) {
      std::cout << fmt::format("  {}, {} bytes, for {}\n", binary.format, binary.bytes.size(),
                               replace_all(binary.built_for, "\n", " "));
    }
  }
  return 0;
}

int extract(const Bundle& bundle, const fs::path& folder) {
  const std::vector<std::string> problems = transformed(bundle.problems(), to_json);
  fs::create_directories(folder);
  write_whole(folder / "bundled-problems.json",
              fmt::format("[\n{}\n]\n", fmt::join(problems, ",\n")));
  if (const Tuning tuning = bundle.tuning(); !tuning.entries.empty())
    tuning.save(folder / "bundled-tuning.json");
  for (const BundleKernel& kernel : bundle.kernels()) {
    const std::string target = replace_all(kernel.target, ":", "-");
    fs::create_directories(folder / target);
    write_whole(folder / target / fmt::format("{}.cl", kernel.name), kernel.source);
    for (const BundleBinary& binary : kernel.binaries) {
      write_whole(folder / target / fmt::format("{}.{}", kernel.name, binary.format), binary.bytes);
    }
  }
  std::cout << fmt::format("{} kernels in {}\n", bundle.kernels().size(), folder.string());
  return 0;
}

/// A bundle's own problems, with the flags in place of their values.
std::vector<Problem> problems_again(const Bundle& old, const Options& options) {
  std::vector<Problem> problems = old.problems();
  for (Problem& problem : problems) {
    if (problem.program) continue;
    if (!options.flags.empty()) problem.name.clear();
    problem = options.pinned(parse_problems(to_json(problem), options.flags)).front();
  }
  return problems;
}

}  // namespace

int precompile(const Options& options) {
  ProgressBar bar("kernels");
  PrecompileOptions how{.targets = options.targets,
                        .device = options.engine.device,
                        .jobs = options.jobs,
                        .progress = std::ref(bar),
                        .log_sink = options.engine.log_sink,
                        .tuning = options.engine.tuning};
  for (std::string& target : how.targets) {
    if (!how.device.empty() && !lower_case(target).starts_with("local")) target.insert(0, "local:");
  }
  std::vector<Problem> problems;
  Options spared = options;
  if (!options.file.empty() && is_bundle(options.file)) {
    const Bundle old(options.file);
    spared.file.clear();
    problems = problems_again(old, options);
    if (!how.tuning && environment("CLFOLD_TUNING").empty() && !old.tuning().entries.empty())
      how.tuning = old.tuning();
    if (how.targets.empty()) how.targets = old.targets();
  } else {
    problems = options.problems_and_programs();
  }
  check_outputs({options.output}, spared, problems);
  const Bundle bundle = clfold::precompile(problems, how);
  bundle.save(options.output);
  std::cout << fmt::format("{}: {} kernels for {}, in {} bytes\n", options.output,
                           bundle.kernels().size(), fmt::join(bundle.targets(), ", "),
                           bundle.bytes().size());
  if (how.tuning || !environment("CLFOLD_TUNING").empty())
    std::cout << bundle.tuning().entries.size() << " entries of the tuning apply to its problems\n";
  return 0;
}

int show_bundle(const Options& options) {
  const Bundle bundle(options.file);
  if (options.action == "list") return list(bundle);
  const fs::path beside = fs::path(options.file).filename().concat(".d");
  return extract(bundle, options.output.empty() ? beside : fs::path(options.output));
}

}  // namespace clfold::cli
