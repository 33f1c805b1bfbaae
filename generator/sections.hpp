// A source in the making, as a list of template files. Kernels and the header both start from one.
#pragma once

#include "back_ends.hpp"
#include "operator_file.hpp"
#include "templates.hpp"

namespace clfold {

Section file_section(const std::string& path, Names omit = {});
Section generated_section(std::string text, Names omit = {});
Section whole(Section section);

class SectionList {
 public:
  /// The references must outlive the list.
  SectionList(const KernelConfig& config, const Target& target)
      : config_(config), target_(target) {}

  void add(Section section) { sections.push_back(std::move(section)); }
  void add(const std::string& path, Names omit = {}) { add(file_section(path, std::move(omit))); }
  void add_all(const Files& paths);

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

 protected:
  [[nodiscard]] const KernelConfig& config() const { return config_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] bool reads_states() const { return config_.load == Load::states; }

 private:
  std::string add_operator_file(const Operator& op);
  void add_binding(const OperatorFile& text, const std::string& name, bool absorbs);

  const KernelConfig& config_;
  const Target& target_;
};

}  // namespace clfold
