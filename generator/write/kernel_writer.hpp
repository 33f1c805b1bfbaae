// The sections that kernels of all families share. A family adds its own sections after them.
#pragma once

#include "plan/launch.hpp"
#include "write/sections.hpp"

namespace clfold {

/// Whether so many elements of a narrow type fill whole 32-bit words, which a back end may load and
/// move in place of single elements.
bool fills_words(Type type, int elements);

class KernelWriter : public SectionList {
 public:
  using SectionList::SectionList;

  void add_prelude(const Prelude& prelude) { add(Section{.file = "", .text = prelude.text()}); }
  void add_launch_type() { add(generated_section(signature_.launch_type)); }

  /// Adds all that a schedule builds on: the prelude with the family's `constants`, the back end,
  /// the operators, the loads, the layers and the sink.
  void add_reducer(Prelude constants);

  /// Adds the layer that the CPU's schedules share.
  void add_cpu_layer();

  /// Adds the 64-bit cells that hold the fields of a state, and then files that build on them. Of
  /// the names that all these define, only the `exported` ones are sure to keep their spelling.
  void add_with_cells(const Files& paths, const Names& exported);

  /// Adds the kernel function, with these statements, and returns all the sections.
  std::vector<Section> finish(std::string_view statements) &&;

 private:
  void add_conversion(Type result, Type dst, Names omit);
  void add_output(const KeyOutput& output);
  void add_fused_operators();
  void add_packets(Type type);
  void add_stage(Type type);
  void add_loads();
  void add_mapped_sink();

  Signature signature_{config, target};
  Target lanes_;  ///< whose sub-groups the kernel uses; portable if it uses none
};

}  // namespace clfold
