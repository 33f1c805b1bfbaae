#include "kernels/binary_store.hpp"

#include <fmt/format.h>

#include <clfold/error.hpp>
#include <fstream>

#include "environment.hpp"
#include "record.hpp"
#include "table.hpp"
#include "targets/back_ends.hpp"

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

std::string file_stem(std::string_view name, const std::string& source) {
  return fmt::format("{}_{}", name, digest(source).substr(0, 8));
}

BinaryStore::BinaryStore(runtime::Device& device, const Target& target, Log& log,
                         const EngineOptions& options)
    : device_(device),
      target_(target),
      log_(log),
      builder_(builder_of(device.facts)),
      jit_(jit_allowed(options)),
      bundled_(options.bundles, jit_, log),
      dump_dir_(options.dump_dir.empty() ? environment("CLFOLD_DUMP_DIR")
                                         : options.dump_dir.string()) {
  try {
    const CacheFolder folder(options.cache);
    cache_dir_ = folder.path();
    if (folder.max_bytes() > 0) disk_.emplace(folder.path(), folder.max_bytes());
  } catch (const Error& error) {
    give_up_storing(error);
  }
}

EngineStats BinaryStore::stats() const {
  return {.compiled = compiled_, .disk_hits = disk_hits_, .bundle_hits = bundle_hits_};
}

Origin BinaryStore::fetch(const Recipe& recipe) {
  const std::string source = recipe.write(target_);
  if (!dump_dir_.empty()) log_.debug(save_source(dump_dir_, recipe, source));
  const std::string why_not = bundled_.load(device_, source, recipe.take);
  const bool may_have_older = !bundles().empty() && baseline(target_) != target_;
  if (why_not.empty() ||
      (may_have_older &&
       bundled_.load(device_, recipe.write(baseline(target_)), recipe.take).empty())) {
    ++bundle_hits_;
    return Origin::bundle;
  }
  if (load(recipe, source)) {
    ++disk_hits_;
    return Origin::disk;
  }
  if (!jit_) {
    fail(ErrorCode::not_precompiled, "compiling is turned off (CLFOLD_JIT=0), and for target {} {}",
         target_.name, why_not);
  }
  if (!bundles().empty()) log_.info("compiling, since " + why_not);
  const Shared<Module> program = compile(recipe, source);
  recipe.take(program);
  ++compiled_;
  store(recipe, source, program.get());
  return Origin::compiled;
}

bool BinaryStore::load(const Recipe& recipe, const std::string& source) {
  if (!disk_) return false;
  try {
    if (const std::optional<std::string> binary = disk_->load({builder_, source})) {
      recipe.take(device_.load("driver", *binary));
      return true;
    }
  } catch (const Error& error) {
    log_.debug("a cached binary was refused: {}", error.what());
  } catch (const std::system_error& error) {
    give_up_storing(error);
  }
  return false;
}

Shared<Module> BinaryStore::compile(const Recipe& recipe, const std::string& source) {
  try {
    return device_.compile(source);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::build_failed) throw;
    recipe.blame(error.what());
    const std::filesystem::path spare = disk_ && storing_ ? cache_dir_ : "";
    fail(error.code(), "{}\nkey: {}\n{}", error.what(), recipe.label,
         save_source(dump_dir_.empty() ? spare : dump_dir_, recipe, source));
  }
}

void BinaryStore::store(const Recipe& recipe, const std::string& source, Module module) {
  if (!disk_ || !storing_) return;
  try {
    recipe.before_storing();
    disk_->store({builder_, source}, fmt::format("{}: {}", device_.facts.name, recipe.label),
                 device_.binary_of(module));
  } catch (const std::runtime_error& error) {
    give_up_storing(error);
  }
}

void BinaryStore::give_up_storing(const std::exception& error) {
  if (!storing_.exchange(false)) return;
  log_.warn("kernels will not be cached {}{}: {}", cache_dir_.empty() ? "on disk" : "in ",
            cache_dir_.string(), error.what());
}

std::string BinaryStore::save_source(const std::filesystem::path& folder, const Recipe& recipe,
                                     const std::string& source) const {
  if (folder.empty()) return "the source was not saved: set CLFOLD_DUMP_DIR";
  const std::filesystem::path path = folder / (file_stem(recipe.name, source) + ".cl");
  std::error_code ignored;
  if (folder == dump_dir_) std::filesystem::create_directories(folder, ignored);
  if (std::ofstream(path) << source << std::flush) return "the source is in " + path.string();
  std::string failure = "the source could not be written to " + path.string();
  log_.warn(failure);
  return failure;
}

}  // namespace clfold
