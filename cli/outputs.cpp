#include <sys/stat.h>
#include <unistd.h>

#include "commands.hpp"
#include "files.hpp"
#include "refuse.hpp"

namespace clfold::cli {
namespace {

namespace fs = std::filesystem;

/// The files that a command reads, except those of the kind that it writes: a result may replace
/// its .npy source, and a bundle its older self.
std::vector<fs::path> files_to_spare(const Options& options, const std::vector<Problem>& problems) {
  std::vector<fs::path> files{options.file, options.benchdnn, options.tuning_file};
  if (!options.tensors.empty() || options.concat)  // a result would replace more than its source
    files.insert(files.end(), options.inputs.begin(), options.inputs.end());
  const auto add = [&](const Operator& op) {
    if (!op.built_in()) files.emplace_back(op.file());
  };
  for (const Problem& problem : problems) {
    for (std::size_t i = 0; i < problem.desc.output_count(); ++i) add(problem.desc.output(i).alg);
    for (const auto& [number, path] : problem.files) {
      if (options.inputs.empty()) files.push_back(path);
    }
    if (!problem.program) continue;
    files.emplace_back(problem.program->file);
    for (const HeaderOperator& op : problem.program->header.operators) add(op.alg);
  }
  return files;
}

bool are_one_file(const fs::path& output, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(output, other, absent);
}

/// In a sticky folder, such as /tmp, only a file's owner may replace it.
bool can_replace(const fs::path& file) {
  struct stat folder {};
  struct stat earlier {};
  if (stat(file.parent_path().c_str(), &folder) != 0 || !S_ISDIR(folder.st_mode) ||
      access(file.parent_path().c_str(), W_OK) != 0)
    return false;
  const uid_t user = geteuid();
  return (folder.st_mode & S_ISVTX) == 0 || stat(file.c_str(), &earlier) != 0 || user == 0 ||
         user == earlier.st_uid || user == folder.st_uid;
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs, const Options& options,
                   const std::vector<Problem>& problems) {
  const std::vector<fs::path> spared = files_to_spare(options, problems);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const fs::path file = file_behind(*output);
    if (fs::exists(file) && !fs::is_regular_file(file))
      refuse("{} cannot be written: it is not a regular file", *output);
    if (!can_replace(file))
      refuse(
          "{} cannot be written; name a file in a folder that exists, and that you can write to, "
          "with -o",
          *output);
    for (auto other = outputs.begin(); other != output; ++other) {
      if (file_behind(*other) == file || are_one_file(file, *other))
        refuse("{} and {} are one file; -o must name {} different files", *other, *output,
               outputs.size());
    }
    for (const fs::path& input : spared) {
      if (are_one_file(file, input))
        refuse("-o {} would replace the input {}; name another file", *output, input.string());
    }
  }
}

}  // namespace clfold::cli
