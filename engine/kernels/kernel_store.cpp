#include "kernels/kernel_store.hpp"

#include "plan/key_check.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"
#include "write/header.hpp"

namespace clfold {

KernelStore::Found KernelStore::get(const KernelConfig& config) {
  Found found{nullptr, from_memory};
  const auto take = [&](const Shared<Module>& program) {
    if (config.subgroup_size == binaries_.target.subgroup_size) check_subgroup_size(program.get());
    found.kernel = binaries_.device.kernel(program, kernel_name);
  };
  // A kernel that cannot take its own group size is stored too: loading it tells its limit.
  const auto ready = [&] {
    found.kernel->finish_compiling(config.group_size, Signature(config, binaries_.target).sizes);
  };
  found.kernel = kernels_.get(source_key(config), [&] {
    found.origin = binaries_.fetch(Recipe(config), take, ready);
    ++fetches_.at(found.origin);
    return found.kernel;
  });
  return found;
}

Shared<Module> KernelStore::get(const ProgramDesc& desc) {
  return programs_.get(without_folder(desc), [&] {
    Shared<Module> built;
    const auto take = [&](const Shared<Module>& program) {
      if (header_target(binaries_.target, desc.header).subgroup_size > 1)
        check_subgroup_size(program.get());
      built = program;
    };
    ++fetches_.at(binaries_.fetch(Recipe(desc), take));
    return built;
  });
}

std::shared_ptr<const Kernel> KernelStore::preload(const KernelConfig& config) {
  kernels_.keep(source_key(config));
  std::shared_ptr<const Kernel> kernel = get(config).kernel;
  kernel->finish_compiling(config.group_size, Signature(config, binaries_.target).sizes);
  return kernel;
}

void KernelStore::preload(const ProgramDesc& desc) {
  programs_.keep(without_folder(desc));
  get(desc);
}

EngineStats KernelStore::stats() const {
  return {.compiled = fetches_[from_compiler],
          .memory_hits = kernels_.hits() + programs_.hits(),
          .disk_hits = fetches_[from_disk],
          .bundle_hits = fetches_[from_bundle]};
}

void KernelStore::check_subgroup_size(Module module) const {
  const Target& target = binaries_.target;
  if (!back_end_of(target).driver_subgroups || target.required_subgroup_size) return;
  for (const std::size_t size : binaries_.device.subgroup_sizes(module)) {
    if (std::cmp_equal(size, target.subgroup_size)) continue;
    unsupported("target {} has {} lanes, but {} gave a kernel {}; use {}:simd{} or generic-gpu",
                target.name, target.subgroup_size, binaries_.device.facts.name, size,
                to_string(target.back_end), size);
  }
}

}  // namespace clfold
