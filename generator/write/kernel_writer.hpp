// The sections of a kernel that no family has to itself. A family adds its own after them.
#pragma once

#include "plan/launch.hpp"
#include "write/prelude.hpp"
#include "write/sections.hpp"

namespace clfold {

/// Whether so many elements are narrow ones that fill whole words, which a back end may move so.
bool fills_words(Type type, int elements);

class KernelWriter : public SectionList {
 public:
  using SectionList::SectionList;

  void add_prelude(const Prelude& prelude);

  void add_launch_type() { add(generated_section(signature_.launch_type)); }

  /// Adds all that a schedule builds on: the prelude with the family's `constants`, the back end,
  /// the operators, the loads, the layers and the sink.
  void add_reducer(Prelude constants);

  /// Adds the layer that the CPU's schedules share, and then the files.
  void add_for_cpu(const Files& paths);

  /// Adds the 64-bit cells that hold the fields of a state, and then files that build on them. Of
  /// the names that those define, only the `exported` ones are sure to keep their spelling.
  void add_with_cells(const Files& paths, const Names& exported);

  /// Adds the kernel function, with these statements, and gives up all the sections.
  std::vector<Section> finish(std::string_view statements) &&;

 private:
  void wrap(std::size_t first, const Names& names, std::string_view prefix);
  void add_conversion(Type result, Type dst, Names omit);
  void add_output(const KeyOutput& output);
  void add_fused_operators();
  void add_packets(Type type);
  void add_loads();
  void add_mapped_sink();

  Signature signature_{config()};
  Target lanes_;  ///< whose sub-groups the kernel uses; portable if it uses none
};

}  // namespace clfold
