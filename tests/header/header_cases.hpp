// The operators of the header's conformance suite, each with its meaning on the host.
#pragma once

#include "fixture.hpp"

namespace clfold::test {

using Items = std::vector<std::size_t>;

struct HeaderCase {
  std::string name;
  Type in;
  Type out;
  std::string macros;  ///< for tests/header/levels.cl
  bool has_atomic;
  /// The result for these work-items, of which there may be none.
  std::function<Real(const Values&, const Items&)> fold;
  std::function<Real(std::mt19937&)> draw;
  std::optional<HeaderOperator> extra{};
};

/// sum_f32 comes first.
const std::vector<HeaderCase>& header_cases();

/// A program with the kernels part0_NAME and totals_NAME of each case.
ProgramDesc levels_program(const std::vector<HeaderCase>& cases);

/// Where the header's code runs.
struct Lanes {
  std::string name;
  int subgroup_size;
  bool emulated;  ///< by barriers, which are slow to compile or to simulate
  std::function<cl::Program(const ProgramDesc&)> build;
};

/// The device's own target and that of generic_gpu(), or AMD's two as modelled on the device.
std::vector<Lanes> real_lanes();
std::vector<Lanes> modelled_amd_lanes();

/// Launches on native()'s queue, and waits.
template <class... Arguments>
void launch(const cl::Program& program, const std::string& name, const cl::NDRange& global,
            const cl::NDRange& group, const Arguments&... arguments) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program, name.c_str(), &status);
  REQUIRE(status == CL_SUCCESS);
  cl_uint index = 0;
  (checking::require(kernel.setArg(index++, arguments), "setting an argument"), ...);
  const cl::CommandQueue queue(native().queue(), true);
  REQUIRE(queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, group) == CL_SUCCESS);
  REQUIRE(queue.finish() == CL_SUCCESS);
}

cl::Buffer to_device(const Values& values, Type type);
Values to_host(const cl::Buffer& buffer, Type type);

}  // namespace clfold::test
