// The typedefs and constants that templates may use. Unused definitions are dropped later.
#pragma once

#include <fmt/format.h>

#include <clfold/key.hpp>
#include <string>

namespace clfold {

class Prelude {
 public:
  Prelude& type(std::string_view name, std::string_view value);
  Prelude& flag(std::string_view name, bool value) { return define(name, value ? 1 : 0); }
  Prelude& define(std::string_view name, const auto& value) {
    constants_ += fmt::format("#define {} {}\n", name, value);
    return *this;
  }

  /// What an operator may use, in a kernel or in the header.
  Prelude& add_contract(const KernelConfig& config, std::string_view tile);
  /// value_t, value0_t and so on.
  Prelude& add_values(const std::vector<Type>& types);
  /// What holds for the whole kernel, the contract included.
  Prelude& add_kernel(const KernelConfig& config);
  /// For a CPU's lanes and stages.
  Prelude& add_cpu_lanes(const KernelConfig& config);
  /// For the sub-group and group layers.
  Prelude& add_lanes(const Target& target, int subgroup_size);
  /// The complex types, if the key has one. They come before any other type.
  Prelude& add_complex(const KernelConfig& config);
  /// For the native operations on a state that has a plain merge.
  Prelude& add_plain(const KernelConfig& config);
  /// For loading one input.
  Prelude& add_input(Type src, const KernelConfig& config);
  /// For one output's operator, and for converting its result.
  Prelude& add_output(const KeyOutput& output, const KernelConfig& config);
  Prelude& add_conversion(Type result, Type dst);
  /// For blocks and post-ops.
  Prelude& add_results(const KernelConfig& config);
  /// For the arithmetic of a type, whose values lie within those of `limits`.
  Prelude& add_accumulator(Type accumulator, Type limits);

  [[nodiscard]] std::string text() const { return types_ + constants_; }

 private:
  std::string types_;
  std::string constants_;
};

}  // namespace clfold
