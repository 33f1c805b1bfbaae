#include "kernels/binary_store.hpp"

#include <fstream>

#include "environment.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "targets/back_ends.hpp"

namespace clfold {
namespace {

/// `path` is that of the only bundle, if it is known.
std::string why_absent(const std::vector<Bundle>& bundles, const std::string& path) {
  if (bundles.empty()) return "there is no bundle, in EngineOptions::bundles or CLFOLD_BUNDLE";
  const std::string shell_word = "'" + replace_all(path, "'", R"('\'')") + "'";
  std::vector<std::string> each;
  std::string remedy;
  for (const Bundle& bundle : bundles) {
    each.push_back(fmt::format("{}", fmt::join(bundle.targets(), ", ")));
    if (bundle.release() == version()) continue;
    remedy = fmt::format(
        ". It was made by clfold {}, whose kernels differ from those of this clfold, {}. Rebuild "
        "it with `clfold precompile {} -o new.bundle`",
        bundle.release(), version(), path.empty() ? "old.bundle" : shell_word);
  }
  return fmt::format("the bundle (made for {}) lacks a kernel{}", fmt::join(each, "; and for "),
                     remedy);
}

}  // namespace

BinaryStore::BinaryStore(runtime::Device& its_device, const Target& its_target, Log& log,
                         const EngineOptions& options)
    : device(its_device),
      target(its_target),
      jit(is_on(options.jit, "CLFOLD_JIT")),
      jit_switch_(options.jit ? "the option jit is false" : "CLFOLD_JIT=0"),
      log_(log),
      while_compiling_(options.while_compiling),
      bundles_(options.bundles),
      dump_dir_(options.dump_dir.empty() ? environment("CLFOLD_DUMP_DIR")
                                         : options.dump_dir.string()) {
  if (const std::filesystem::path named = environment("CLFOLD_BUNDLE");
      bundles_.empty() && !named.empty()) {
    try {
      bundles_.push_back(within("CLFOLD_BUNDLE", [&] { return Bundle(named); }));
      bundle_path_ = std::filesystem::absolute(named);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported || !jit) throw;
      log_.warn(error.what());
    }
  }
  try {
    const CacheFolder folder(options.cache);
    cache_dir_ = folder.path();
    if (folder.max_bytes() > 0) disk_.emplace(folder.path(), folder.max_bytes());
  } catch (const Error& error) {
    give_up_storing(error);
  }
}

Origin BinaryStore::fetch(const Recipe& recipe, const Take& take,
                          const std::function<void()>& before_storing) {
  const std::string source = recipe.write(target);
  if (!dump_dir_.empty()) log_.debug(save_source(dump_dir_, recipe, source));
  const std::string why_not = load_from_bundles(source, take);
  if (why_not.empty()) return from_bundle;
  if (!bundles_.empty() && baseline(target) != target &&
      load_from_bundles(recipe.write(baseline(target)), take).empty())
    return from_bundle;
  if (load_from_disk(source, take)) return from_disk;
  if (!jit) {
    fail(ErrorCode::not_precompiled, "compiling is turned off ({}), and for target {} {}",
         jit_switch_, target.name, why_not);
  }
  if (!bundles_.empty()) log_.info("compiling, since " + why_not);
  const std::shared_ptr<void> sign = compiling();
  const Shared<Module> program = compile(recipe, source);
  take(program);
  if (!disk_ || !storing_) return from_compiler;
  try {
    if (before_storing) before_storing();
    disk_->store({builder_, source}, fmt::format("{}: {}", device.facts.name, recipe.label),
                 device.binary_of(program));
  } catch (const std::runtime_error& error) {
    give_up_storing(error);
  }
  return from_compiler;
}

std::string BinaryStore::remembered(const std::string& question,
                                    const std::function<std::string()>& find_out) {
  std::optional<std::string> answer;
  try {
    if (disk_) answer = disk_->load({builder_, question});
  } catch (const std::system_error& error) {
    give_up_storing(error);
  }
  if (answer) return *answer;
  answer = find_out();
  try {
    if (disk_ && storing_)
      disk_->store({builder_, question}, fmt::format("{}: {}", device.facts.name, question),
                   *answer);
  } catch (const std::system_error& error) {
    give_up_storing(error);
  }
  return *answer;
}

std::string BinaryStore::load_from_bundles(std::string_view source, const Take& take) {
  std::vector<BundleBinary> binaries;
  for (const Bundle& bundle : bundles_) {
    for (const BundleKernel& kernel : bundle.kernels()) {
      if (kernel.source != source) continue;
      binaries.insert(binaries.end(), kernel.binaries.begin(), kernel.binaries.end());
    }
  }
  if (binaries.empty()) return why_absent(bundles_, bundle_path_);
  const auto rank = [&](const BundleBinary& binary) {
    return suitability(device.facts, binary.format, binary.built_for);
  };
  std::ranges::stable_sort(binaries, std::greater(), rank);
  std::string why_not = fmt::format("the bundle's {} binary is not for this device and driver",
                                    binaries.front().format);
  for (const BundleBinary& binary : binaries) {
    if (rank(binary) == 0) break;
    try {
      take(device.load(binary.format, binary.bytes));
      return "";
    } catch (const Error& error) {
      why_not = fmt::format("the bundle's {} binary was refused ({})", binary.format, error.what());
      log_.debug(why_not);
    }
  }
  return why_not;
}

bool BinaryStore::load_from_disk(const std::string& source, const Take& take) {
  if (!disk_) return false;
  try {
    if (const std::optional<std::string> binary = disk_->load({builder_, source})) {
      take(device.load("driver", *binary));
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
  recipe.check(target);
  try {
    return device.compile(source);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::build_failed) throw;
    recipe.blame(target, error.what());
    const std::filesystem::path spare = disk_ && storing_ ? cache_dir_ : "";
    fail(error.code(), "{}\nkey: {}\n{}", error.what(), recipe.label,
         save_source(dump_dir_.empty() ? spare : dump_dir_, recipe, source));
  }
}

void BinaryStore::give_up_storing(const std::exception& error) {
  if (!storing_.exchange(false)) return;
  log_.warn("kernels will not be cached {}{}: {}", cache_dir_.empty() ? "on disk" : "in ",
            cache_dir_.string(), error.what());
}

std::string BinaryStore::save_source(const std::filesystem::path& folder, const Recipe& recipe,
                                     const std::string& source) {
  if (folder.empty()) return "the source was not saved: set CLFOLD_DUMP_DIR";
  const std::filesystem::path path = folder / (recipe.file_stem(source) + ".cl");
  std::error_code ignored;
  if (folder == dump_dir_) std::filesystem::create_directories(folder, ignored);
  if (std::ofstream(path) << source << std::flush) return "the source is in " + path.string();
  std::string failure = "the source could not be written to " + path.string();
  log_.warn(failure);
  return failure;
}

}  // namespace clfold
