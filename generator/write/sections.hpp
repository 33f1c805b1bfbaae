// A source in the making, as a list of template files. Kernels and the header are both such lists.
#pragma once

#include "operators/operators.hpp"
#include "targets/back_ends.hpp"
#include "text/templates.hpp"
#include "write/prelude.hpp"

namespace clfold {

Section file_section(const std::string& path, Names omit = {});
Section generated_section(std::string text, Names omit = {});
Section in_full(Section section);

class SectionList {
 public:
  /// The arguments must outlive the list.
  SectionList(const KernelConfig& its_config, const Target& its_target)
      : config(its_config), target(its_target) {}

  void add(Section section) { sections.push_back(std::move(section)); }
  void add(const std::string& path, Names omit = {}) { add(file_section(path, std::move(omit))); }
  void add(const Prelude& prelude) { add(generated_section(prelude.text())); }
  void add_all(const Files& paths);
  /// Adds the back end's files for a job.
  void add_job(std::string_view job) { add_all(back_end_files(target, {job})); }
  /// Adds the sub-group layer, with the fold_lanes of `lanes` if that has one for the key's state.
  void add_subgroup_layer(const Target& lanes);

  /// Gives the prefix to the names that the sections from `first` on define, as prefix_names does.
  void prefix_from(std::size_t first, std::string_view prefix, const NameFilter& filter = {}) {
    prefix_names(std::span(sections).subspan(first), prefix, filter);
  }

  void add_arithmetic(Type acc_type);
  /// Adds an output's operator, as state_t, op_combine and the rest. Returns the name that the
  /// operator's own functions start with.
  std::string add_operator(const KeyOutput& output);

  [[nodiscard]] bool reads_states() const { return config.load == Load::states; }

  const KernelConfig& config;
  const Target& target;
  std::vector<Section> sections;

 private:
  std::string add_operator_file(const OperatorFile& file, const Operator& op);
  void add_helpers(const KeyOutput& output, const OperatorFile& file);
  void add_binding(const OperatorFile& file, const std::string& name, bool spreads, Names omit);
  void add_exact_sums(Type field, const Names& omit);
  void add_feeds(const KeyOutput& output, const std::vector<Feed>& feeds, const Names& omit);
};

}  // namespace clfold
