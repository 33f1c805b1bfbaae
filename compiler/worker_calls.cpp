#include "worker_calls.hpp"

#include <dlfcn.h>

#include "files.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"

namespace clfold {
namespace {

std::filesystem::path find_workers() {
  std::error_code ignored;
#ifdef CLFOLD_INSTALLED_LIBDIR  // a static library is part of a program, which may be anywhere
  const std::filesystem::path near = std::filesystem::canonical("/proc/self/exe", ignored)
                                         .replace_filename("../lib/" CLFOLD_WORKERS);
  return exists(near, ignored) ? near : CLFOLD_INSTALLED_LIBDIR "/" CLFOLD_WORKERS;
#else
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&find_workers), &library);
  return std::filesystem::canonical(library.dli_fname, ignored).replace_filename(CLFOLD_WORKERS);
#endif
}

// Found as the library loads, since its path may be relative to a folder that is later left.
const std::filesystem::path workers = find_workers();

}  // namespace

std::optional<std::string> find_mistakes(std::string_view source, const Target& target,
                                         const std::string& op) {
  const std::filesystem::path checker = workers / "clfold-checker";
  if (!std::filesystem::exists(checker)) return {};
  const Scratch scratch;
  const std::string file =
      scratch.write("source.cl", std::string(intel_declarations).append(source));
  const Words command{checker, file, std::string(back_end_of(target).triple), language_of(target)};
  const Outcome outcome = run_program(op.empty() ? command : command + Words{op});
  return outcome.status == 0 ? std::optional(outcome.out) : std::nullopt;
}

Binary build_by_driver(const std::string& builder, const Target& target, std::string_view source,
                       const FirstLaunch& launch) {
  const Scratch scratch;
  const std::filesystem::path output = scratch.path() / "binary";
  const std::string file = scratch.write("source.cl", source);
  Words command{workers / "clfold-worker", file, builder, language_of(target), output};
  command = command + Words{launch.kernel, std::to_string(launch.group_size)};
  for (const std::size_t size : launch.argument_sizes) command.push_back(std::to_string(size));
  const Outcome outcome = run_program(command);
  if (outcome.status == 0) return {"driver", builder, read_text(output)};
  fail(ErrorCode::build_failed, "{}{}", outcome.status < 0 ? "the driver's compiler crashed\n" : "",
       outcome.err);
}

}  // namespace clfold
