// A source in the making, as a list of template files. Kernels and the header both start from one.
#pragma once

#include "operators/operator_file.hpp"
#include "targets/back_ends.hpp"
#include "text/templates.hpp"

namespace clfold {

Section file_section(const std::string& path, Names omit = {});
Section generated_section(std::string text, Names omit = {});
Section in_full(Section section);

class SectionList {
 public:
  /// The references must outlive the list.
  SectionList(const KernelConfig& config, const Target& target)
      : config_(config), target_(target) {}

  void add(Section section) { sections.push_back(std::move(section)); }
  void add(const std::string& path, Names omit = {}) { add(file_section(path, std::move(omit))); }
  void add_all(const Files& paths);
  /// Adds the back end's files for a job.
  void add_job(std::string_view job) { add_all(back_end_files(target_, {job})); }
  /// Adds the sub-group layer, with the fold_lanes of `lanes` if that has one for the key's state.
  void add_subgroup_layer(const Target& lanes);

  /// What `add_sections` adds gets names of its own.
  template <class Add>
  void add_scope(const std::string& prefix, Add add_sections, const Names& keep = {}) {
    const std::size_t first = sections.size();
    add_sections();
    prefix_names(std::span(sections).subspan(first), prefix, keep);
  }

  void add_arithmetic(Type acc_type);
  /// Adds an output's operator, as state_t, op_combine and the rest. Returns the name that the
  /// operator's own functions start with.
  std::string add_operator(const KeyOutput& output);

  std::vector<Section> sections;

  [[nodiscard]] const KernelConfig& config() const { return config_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] bool reads_states() const { return config_.load == Load::states; }

 private:
  std::string add_operator_file(const OperatorFile& text, const Operator& op);
  void add_binding(const OperatorFile& text, const std::string& name, bool absorbs);

  const KernelConfig& config_;
  const Target& target_;
};

}  // namespace clfold
