#include "kernels/kernel_store.hpp"

#include <algorithm>
#include <sstream>

#include "kernels/mistakes.hpp"
#include "plan/key_check.hpp"
#include "plan/launch.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"
#include "write/header.hpp"

namespace clfold {

std::string short_name(const KernelConfig& config) {
  return fmt::format("{}_{}_{}", config.outputs.front().alg.name(),
                     to_string(config.src_types.front()), to_string(config.schedule));
}

std::string short_name(const ProgramDesc& desc) {
  std::string name = "program_" + std::filesystem::path(shown_name(desc)).stem().string();
  std::ranges::replace_if(
      name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

KernelStore::Found KernelStore::get(const KernelConfig& config) {
  Origin origin = Origin::memory;
  std::shared_ptr<const Kernel> kernel = kernels_.get(source_key(config), [&] {
    Found made = make(config);
    origin = made.origin;
    return made.kernel;
  });
  return {std::move(kernel), origin};
}

Shared<Module> KernelStore::get(const ProgramDesc& desc) {
  return programs_.get(without_folder(desc), [&] { return make(desc); });
}

std::shared_ptr<const Kernel> KernelStore::preload(const KernelConfig& config) {
  kernels_.keep(source_key(config));
  std::shared_ptr<const Kernel> kernel = get(config).kernel;
  kernel->finish_compiling(config.group_size, Signature(config).sizes);
  return kernel;
}

void KernelStore::preload(const ProgramDesc& desc) {
  programs_.keep(without_folder(desc));
  get(desc);
}

EngineStats KernelStore::stats() const {
  EngineStats all = binaries_.stats();
  all.memory_hits = kernels_.hits() + programs_.hits();
  return all;
}

KernelStore::Found KernelStore::make(const KernelConfig& config) {
  std::shared_ptr<const Kernel> kernel;
  const Origin origin = binaries_.fetch({
      .name = short_name(config),
      .label = (std::ostringstream() << source_key(config)).str(),
      .write = [&](const Target& target) { return generate(config, target); },
      .take =
          [&](const Shared<Module>& program) {
            if (config.subgroup_size == binaries_.target().subgroup_size)
              check_subgroup_size(program.get());
            kernel = binaries_.device().kernel(program.get(), kernel_name);
          },
      .blame = [&](std::string_view log) { blame_operators(config, binaries_.target(), log); },
      // A kernel that cannot take its own group size is stored too: loading it tells its limit.
      .before_storing =
          [&] { kernel->finish_compiling(config.group_size, Signature(config).sizes); },
  });
  return {std::move(kernel), origin};
}

Shared<Module> KernelStore::make(const ProgramDesc& desc) {
  const Target& own = binaries_.target();
  Shared<Module> built;
  binaries_.fetch({
      .name = short_name(desc),
      .label = "program=" + shown_name(desc),
      .write = [&](const Target& target) { return generate(desc, target); },
      .take =
          [&](const Shared<Module>& program) {
            if (header_target(own, desc.header).subgroup_size > 1)
              check_subgroup_size(program.get());
            built = program;
          },
      .blame = [&](std::string_view log) { blame_program(desc, own, log); },
  });
  return built;
}

void KernelStore::check_subgroup_size(Module module) const {
  const Target& target = binaries_.target();
  if (!back_end_of(target).driver_subgroups || target.required_subgroup_size) return;
  for (const std::size_t size : binaries_.device().subgroup_sizes(module)) {
    if (std::cmp_equal(size, target.subgroup_size)) continue;
    unsupported("target {} has {} lanes, but {} gave a kernel {}; use {}:simd{} or generic-gpu",
                target.name, target.subgroup_size, binaries_.device().facts.name, size,
                to_string(target.back_end), size);
  }
}

}  // namespace clfold
