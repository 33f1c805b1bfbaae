// Reductions inside your own kernels. docs/header.md describes the OpenCL C functions.
#pragma once

#include <clfold/descriptor.hpp>
#include <clfold/opencl.hpp>
#include <clfold/target.hpp>

struct CUmod_st;  // what CUDA's CUmodule points to

namespace clfold {

/// Its functions end in the operator's name and `src_type`, as in clfold_group_reduce_argmax_f32.
struct HeaderOperator {
  Operator alg{};
  Type src_type = Type::f32;       ///< of every input of its `map`
  std::optional<Type> dst_type{};  ///< decides acc_t and result_t, as for a reduction

  friend bool operator==(const HeaderOperator&, const HeaderOperator&) = default;
};

struct HeaderOptions {
  /// Operators besides sum, min, max, and, and or, which are always there.
  std::vector<HeaderOperator> operators{};
  /// Whether the sub-groups of a group may make different calls. On a target where they cannot, a
  /// sub-group is then one work-item.
  bool divergent = false;

  friend bool operator==(const HeaderOptions&, const HeaderOptions&) = default;
};

/// The text of clfold.h. Needs no device.
CLFOLD_API std::string header(const Target& target, const HeaderOptions& options = {});

/// OpenCL C of your own, which is compiled after the header.
struct ProgramDesc {
  std::string source{};             ///< it may #include <clfold.h>, and nothing else
  std::string file = "program.cl";  ///< what errors call it
  HeaderOptions header{};
  std::map<std::string, std::string> defines{};  ///< macros, which the header does not see

  CLFOLD_API static ProgramDesc from_file(const std::filesystem::path& path);

  friend bool operator==(const ProgramDesc&, const ProgramDesc&) = default;
};

/// All that the compiler gets: the header, the macros and the source.
CLFOLD_API std::string generate(const ProgramDesc& desc, const Target& target);

/// A built program, from Engine::build. It is cheap to copy.
class Program {
 public:
  /// For clCreateKernel. It is not retained for the caller, and is null on a CUDA engine.
  [[nodiscard]] cl_program get() const {
    return cuda_ ? nullptr : static_cast<cl_program>(program_.get());
  }
  /// For cuModuleGetFunction, on a CUDA engine. It lasts as long as this program does.
  [[nodiscard]] CUmod_st* cuda_module() const {
    return cuda_ ? static_cast<CUmod_st*>(program_.get()) : nullptr;
  }
  /// The program's CLFOLD_SUBGROUP_SIZE.
  [[nodiscard]] int subgroup_size() const { return subgroup_size_; }

 private:
  friend class Engine;
  Program(std::shared_ptr<void> program, bool cuda, int subgroup_size)
      : program_(std::move(program)), cuda_(cuda), subgroup_size_(subgroup_size) {}

  std::shared_ptr<void> program_;
  bool cuda_;
  int subgroup_size_;
};

}  // namespace clfold
