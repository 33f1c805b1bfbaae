#include "kernel_store.hpp"

#include <fmt/format.h>

#include <clfold/error.hpp>
#include <fstream>
#include <sstream>

#include "environment.hpp"
#include "key_check.hpp"
#include "launch.hpp"
#include "mistakes.hpp"
#include "program.hpp"
#include "record.hpp"
#include "table.hpp"

namespace clfold {
namespace {

bool jit_allowed(const EngineOptions& options) {
  if (options.jit) return *options.jit;
  const std::string text = lower_case(environment("CLFOLD_JIT"));
  if (text.empty() || text == "1" || text == "true" || text == "on") return true;
  if (text == "0" || text == "false" || text == "off") return false;
  refuse("CLFOLD_JIT is '{}'; write 0 or 1", text);
}

}  // namespace

std::string kernel_file_name(const KernelConfig& config, const std::string& source) {
  return fmt::format("{}_{}_{}_{}", config.outputs.front().alg.name(),
                     to_string(config.src_types.front()), to_string(config.schedule),
                     digest(source).substr(0, 8));
}

KernelStore::KernelStore(const cl::Context& context, const DeviceFacts& device,
                         const Target& target, const Log& log, const EngineOptions& options)
    : context_(context),
      device_(device),
      target_(target),
      log_(log),
      builder_(builder_of(device)),
      jit_(jit_allowed(options)),
      bundled_(options.bundles, jit_, log),
      dump_dir_(options.dump_dir.empty() ? environment("CLFOLD_DUMP_DIR")
                                         : options.dump_dir.string()),
      memory_(options.max_cached_kernels) {
  try {
    const CacheFolder folder(options.cache);
    cache_dir_ = folder.path();
    if (folder.max_bytes() > 0) disk_.emplace(folder.path(), folder.max_bytes());
  } catch (const Error& error) {
    give_up_storing(error);
  }
}

KernelStore::Found KernelStore::get(const KernelConfig& config) {
  Origin origin = Origin::memory;
  std::shared_ptr<const Kernel> kernel = memory_.get(source_key(config), [&] {
    Found made = make(config);
    origin = made.origin;
    return made.kernel;
  });
  return {std::move(kernel), origin};
}

std::shared_ptr<const Kernel> KernelStore::preload(const KernelConfig& config) {
  memory_.keep(source_key(config));
  std::shared_ptr<const Kernel> kernel = get(config).kernel;
  kernel->finish_compiling(device_, config.group_size, argument_sizes(config));
  return kernel;
}

EngineStats KernelStore::stats() const {
  return {.compiled = compiled_,
          .memory_hits = memory_.hits(),
          .disk_hits = disk_hits_,
          .bundle_hits = bundle_hits_};
}

KernelStore::Found KernelStore::make(const KernelConfig& config) {
  const std::string source = generate(config, target_);
  if (!dump_dir_.empty()) log_.write(LogLevel::debug, save_source(dump_dir_, config, source));
  BundledKernels::Found bundled = bundled_.load(context_, device_, source);
  if (!bundled.kernel && !bundles().empty() && target_.architecture >= 80) {
    Target older = target_;  // its PTX runs here too, but comes from another source
    older.architecture = 70;
    bundled.kernel = bundled_.load(context_, device_, generate(config, older)).kernel;
  }
  if (bundled.kernel) {
    ++bundle_hits_;
    return {std::move(bundled.kernel), Origin::bundle};
  }
  if (std::shared_ptr<const Kernel> kernel = load(source)) {
    ++disk_hits_;
    return {std::move(kernel), Origin::disk};
  }
  if (!jit_) {
    fail(ErrorCode::not_precompiled, "compiling is turned off (CLFOLD_JIT=0), and for target {} {}",
         target_.name, bundled.why_not);
  }
  if (!bundles().empty()) log_.write(LogLevel::info, "compiling, since " + bundled.why_not);
  std::shared_ptr<const Kernel> kernel = compile(config, source);
  ++compiled_;
  store(config, source, *kernel);
  return {std::move(kernel), Origin::compiled};
}

std::shared_ptr<const Kernel> KernelStore::load(const std::string& source) {
  if (!disk_) return nullptr;
  try {
    if (const std::optional<std::string> binary = disk_->load({builder_, source})) {
      return std::make_shared<const Kernel>(program_from_binary(context_, device_, *binary),
                                            device_, kernel_name);
    }
  } catch (const Error& error) {
    log_.write(LogLevel::debug, fmt::format("a cached binary was refused: {}", error.what()));
  } catch (const std::system_error& error) {
    give_up_storing(error);
  }
  return nullptr;
}

std::shared_ptr<const Kernel> KernelStore::compile(const KernelConfig& config,
                                                   const std::string& source) {
  try {
    return std::make_shared<const Kernel>(program_from_source(context_, device_, source), device_,
                                          kernel_name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::build_failed) throw;
    blame_operators(config, target_, error.what());
    const std::filesystem::path spare = disk_ && storing_ ? cache_dir_ : "";
    std::ostringstream message;
    message << error.what() << "\nkey: " << config << '\n'
            << save_source(dump_dir_.empty() ? spare : dump_dir_, config, source);
    throw Error(error.code(), message.str());
  }
}

void KernelStore::store(const KernelConfig& config, const std::string& source,
                        const Kernel& kernel) {
  if (!disk_ || !storing_) return;
  try {
    // A kernel that cannot take its own group size is stored too: loading it tells its limit.
    kernel.finish_compiling(device_, config.group_size, argument_sizes(config));
    std::ostringstream label;
    label << device_.name << ": " << source_key(config);
    disk_->store({builder_, source}, label.str(), kernel.binary(device_));
  } catch (const std::runtime_error& error) {
    give_up_storing(error);
  }
}

void KernelStore::give_up_storing(const std::exception& error) {
  if (!storing_.exchange(false)) return;
  log_.write(LogLevel::warning, fmt::format("kernels will not be cached {}{}: {}",
                                            cache_dir_.empty() ? "on disk" : "in ",
                                            cache_dir_.string(), error.what()));
}

std::string KernelStore::save_source(const std::filesystem::path& folder,
                                     const KernelConfig& config, const std::string& source) const {
  if (folder.empty()) return "the source was not saved: set CLFOLD_DUMP_DIR";
  const std::filesystem::path path = folder / (kernel_file_name(config, source) + ".cl");
  std::error_code shows_in_the_write;
  if (folder == dump_dir_) std::filesystem::create_directories(folder, shows_in_the_write);
  if (std::ofstream(path) << source << std::flush) return "the source is in " + path.string();
  std::string failure = "the source could not be written to " + path.string();
  log_.write(LogLevel::warning, failure);
  return failure;
}

}  // namespace clfold
