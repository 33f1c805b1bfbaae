// `tune`, which adds what it finds to a tuning file.
#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "interrupts.hpp"
#include "progress.hpp"
#include "refuse.hpp"

namespace clfold::cli {
namespace {

namespace fs = std::filesystem;

std::string outcome(const TuningEntry& entry) {
  std::string text = fmt::format("{:.1f} us", entry.untuned_microseconds);
  if (entry.microseconds < entry.untuned_microseconds) {
    text += fmt::format(", and {:.1f} us with", entry.microseconds);
    for (const KeyField& pin : entry.problem.pins.fields())
      std::visit([&](const auto& value) { text += fmt::format(" {}={}", pin.name, value); },
                 pin.value);
    text += fmt::format(", the best of {} candidates", entry.candidates);
  } else {
    text += entry.candidates > 0
                ? fmt::format(", and none of {} candidates is faster", entry.candidates)
                : ", and no candidate was timed; it may need more --seconds";
  }
  return entry.rejected > 0 ? fmt::format("{}; {} gave wrong results", text, entry.rejected) : text;
}

Tuning existing(const fs::path& file) {
  if (!fs::exists(file)) return {};
  return within("to go on, delete this file or name another with -o",
                [&] { return Tuning::from_file(file); });
}

fs::path default_file(const CacheOptions& cache) {
  const CacheFolder folder(cache);
  if (folder.max_bytes() == 0)
    refuse("the disk cache is off, so no engine would read its tuning file; name one with -o");
  std::error_code ignored;
  fs::create_directories(folder.path().parent_path(), ignored);
  if (fs::create_directory(folder.path(), ignored))
    fs::permissions(folder.path(), fs::perms::owner_all);
  return folder.tuning_file();
}

}  // namespace

int tune(const Options& options) {
  const std::vector<Problem> problems = options.problems();
  const fs::path file =
      options.output.empty() ? default_file(options.engine.cache) : fs::path(options.output);
  check_outputs({file}, options, problems);
  const Tuning earlier = existing(file);  // a file of another kind is refused before the work
  EngineOptions untuned = options.engine;
  untuned.tuning = Tuning();
  untuned.jit = true;
  const Engine engine = announced_engine(untuned);
  ProgressBar bar("ms");
  const std::stop_token stop = postpone_interrupt();
  const Tuning found = clfold::tune(
      engine, problems,
      {.seconds = options.seconds, .progress = std::ref(bar), .earlier = earlier, .stop = stop});
  for (const TuningEntry& entry : found.entries)
    std::cout << entry.problem.name << ": " << outcome(entry) << '\n';
  if (const std::size_t others = problems.size() - found.entries.size();
      others > 0 && !stop.stop_requested())
    std::cout << others << " more are in the class of an earlier problem, or launch no kernel\n";
  const auto is_deterministic = [](const Problem& problem) {
    return problem.desc.order != Order::any;
  };
  if (options.output.empty() && std::ranges::any_of(problems, is_deterministic))
    std::cerr << "clfold: deterministic calls use this file only if you name it, by --tuning or "
                 "CLFOLD_TUNING\n";
  Tuning all = existing(file);
  all.merge(found);
  all.save(file);
  std::cout << fmt::format("{}: {} entries\n", file.string(), all.entries.size());
  return 0;
}

}  // namespace clfold::cli
