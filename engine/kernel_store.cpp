#include "kernel_store.hpp"

#include <fmt/format.h>

#include <clfold/error.hpp>
#include <fstream>
#include <sstream>

#include "environment.hpp"
#include "key_check.hpp"
#include "launch.hpp"
#include "record.hpp"

namespace clfold {
namespace {

/// PoCL compiles again at the first launch, and only then has a binary that saves that time. With
/// launch values of zero there are no blocks, so the kernel touches no memory.
void launch_idle(const cl::Context& context, const DeviceFacts& device, const Kernel& kernel,
                 int group_size, std::size_t launch_bytes) {
  const std::vector<std::byte> zeros(launch_bytes);
  const std::span all(zeros);
  const auto buffer = all.first(sizeof(cl_mem));
  const auto offset = all.first(sizeof(cl_long));
  const std::array arguments{buffer, offset, buffer, offset, buffer, all};
  const cl::CommandQueue queue(context, device.device);
  kernel.enqueue(queue(), {arguments, {1, 1}, static_cast<std::size_t>(group_size), {}}, nullptr);
  check(queue.finish(), "readying a kernel for the cache");
}

}  // namespace

KernelStore::KernelStore(const cl::Context& context, const DeviceFacts& device,
                         const Target& target, const Log& log, const EngineOptions& options)
    : context_(context),
      device_(device),
      target_(target),
      log_(log),
      builder_(fmt::format("platform: {} ({})\ndevice: {}\ndriver: {}\noptions: {}",
                           device.platform, device.platform_version, device.name, device.driver,
                           build_options(device))),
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

KernelStore::Found KernelStore::get(const KernelConfig& config, std::size_t launch_bytes) {
  Origin origin = Origin::memory;
  std::shared_ptr<const Kernel> kernel = memory_.get(source_key(config), [&] {
    Found made = make(config, launch_bytes);
    origin = made.origin;
    return made.kernel;
  });
  return {std::move(kernel), origin};
}

EngineStats KernelStore::stats() const {
  return {.compiled = compiled_, .memory_hits = memory_.hits(), .disk_hits = disk_hits_};
}

KernelStore::Found KernelStore::make(const KernelConfig& config, std::size_t launch_bytes) {
  const std::string source = generate(config, target_);
  if (!dump_dir_.empty()) log_.write(LogLevel::debug, save_source(dump_dir_, config, source));
  if (std::shared_ptr<const Kernel> kernel = load(source)) {
    ++disk_hits_;
    return {std::move(kernel), Origin::disk};
  }
  std::shared_ptr<const Kernel> kernel = compile(config, source);
  ++compiled_;
  store(config, source, *kernel, launch_bytes);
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
    const std::filesystem::path spare = disk_ && storing_ ? cache_dir_ : "";
    std::ostringstream message;
    message << error.what() << "\nkey: " << config << '\n'
            << save_source(dump_dir_.empty() ? spare : dump_dir_, config, source);
    throw Error(error.code(), message.str());
  }
}

void KernelStore::store(const KernelConfig& config, const std::string& source, const Kernel& kernel,
                        std::size_t launch_bytes) {
  if (!disk_ || !storing_) return;
  try {
    // A kernel that cannot take its own group size is stored too: loading it tells its limit.
    if (device_.compiles_at_launch && kernel.max_group_size() >= config.group_size) {
      launch_idle(context_, device_, kernel, config.group_size, launch_bytes);
    }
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
  const std::filesystem::path path =
      folder / fmt::format("{}_{}_{}_{}.cl", to_string(config.alg), to_string(config.src_type),
                           to_string(config.schedule), digest(source).substr(0, 8));
  std::error_code shows_in_the_write;
  if (folder == dump_dir_) std::filesystem::create_directories(folder, shows_in_the_write);
  if (std::ofstream(path) << source << std::flush) return "the source is in " + path.string();
  std::string failure = "the source could not be written to " + path.string();
  log_.write(LogLevel::warning, failure);
  return failure;
}

}  // namespace clfold
