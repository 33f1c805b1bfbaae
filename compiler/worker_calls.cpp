#include "worker_calls.hpp"

#include <dlfcn.h>

#include "files.hpp"
#include "refuse.hpp"
#include "subprocess.hpp"

namespace clfold {
namespace {

std::filesystem::path find_workers() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&find_workers), &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).replace_filename(CLFOLD_WORKERS);
}

// Found as the library loads, since its path may be relative to a folder that is later left.
const std::filesystem::path workers = find_workers();

}  // namespace

std::optional<std::string> find_mistakes(std::string_view source, std::string_view triple,
                                         std::string_view language) {
  const std::filesystem::path checker = workers / "clfold-checker";
  if (!std::filesystem::exists(checker)) return {};
  const Scratch scratch;
  const Outcome outcome = run_program(
      {checker, scratch.write("source.cl", source), std::string(triple), std::string(language)});
  return outcome.status == 0 ? std::optional(outcome.out) : std::nullopt;
}

std::string build_by_driver(const DriverJob& job) {
  const Scratch scratch;
  const std::filesystem::path output = scratch.path() / "binary";
  Words command{workers / "clfold-worker",
                scratch.write("source.cl", job.source),
                std::string(job.builder),
                std::string(job.language),
                output,
                job.kernel_name,
                std::to_string(job.group_size)};
  for (const std::size_t size : job.argument_sizes) command.push_back(std::to_string(size));
  const Outcome outcome = run_program(command);
  if (outcome.status == 0) return read_text(output);
  fail(ErrorCode::build_failed, "{}{}", outcome.status < 0 ? "the driver's compiler crashed\n" : "",
       outcome.err);
}

}  // namespace clfold
