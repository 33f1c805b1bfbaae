#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <functional>
#include <random>

#include "files.hpp"
#include "host/scalar.hpp"
#include "npy.hpp"
#include "refusals.hpp"
#include "with_opencl.hpp"

namespace clfold::test {

using checking::Bytes;
using checking::Real;
using Values = std::vector<Real>;

inline constexpr Real inf = std::numeric_limits<Real>::infinity();

/// Whether CLFOLD_TEST_FULL asks for cross products in place of pairwise choices.
bool full();

/// Whether CLFOLD_TEST_LESSER_DEVICE says that the device lacks f64, 64-bit atomics and subnormals,
/// and may limit its loops. What needs those is then skipped.
bool lesser_device();

/// Whether CLFOLD_DEVICE names a CUDA device. What calls or watches OpenCL itself is then skipped.
bool through_cuda();

/// The device's own target, which is the CPU forms on a CPU.
const Engine& native();
/// A new engine, which can use the buffers of native().
Engine beside_native(const EngineOptions& options = {});
/// The GPU forms on the same device: the portable ones, or those of CLFOLD_TEST_TARGET.
const Engine& generic_gpu();
std::vector<Engine> engines();

// Sweeps take their cases from the library's tables, so that a new row is tested without being
// named here.

/// Every operator but the histogram and the selections, and every type but the complex ones, which
/// have their own tests.
std::vector<Alg> folding_algs();
std::vector<Type> real_types();
std::vector<GlobalAcc> all_merges();
/// The schedules that can read the sources of such a problem on the target.
std::vector<Schedule> schedules_for(Grouping grouping, const Target& target);

template <class Value>
Value one_of(std::mt19937& random, const std::vector<Value>& values) {
  return values[random() % values.size()];
}

/// One way to compute a problem.
struct Way {
  Engine engine;
  Pins pins{};
};

/// Whether this is a lesser_device() that refuses the problem for what it lacks. If so, it says so.
bool skipped(const Way& way, const ReductionDesc& desc);

/// Each schedule of each engine that can take the problem, with each merge that can. Unless full(),
/// a schedule gets just one merge, and `turn` rotates which.
std::vector<Way> ways(const ReductionDesc& desc, std::size_t turn = 0);

/// The problem and its plan, for a failure's message.
std::string context(const Reduction& reduction);

/// Checks against the host reference on seeded random input.
void check_random(const Engine& engine, const ReductionDesc& desc, const Pins& pins = {});

Bytes encode(const Values& values, Type type);
/// The elements of a buffer in logical order.
Values decode(const Bytes& bytes, const TensorDesc& tensor);
/// 0, 1, ... with `count` values, each times `step` and plus `first`.
Values ramp(std::size_t count, Real first = 0, Real step = 1);

/// Checks for exactly these results, with their signs of zero, or to within `relative`.
void check_values(const Way& way, const ReductionDesc& desc, const Bytes& src,
                  const Values& expected, Real relative = 0);
/// The same in each of ways(desc).
void check_every_way(const ReductionDesc& desc, const Values& src, const Values& expected,
                     Real relative = 0);

/// Checks that `action` throws an Error with this code, whose message has `text` in it.
void check_error(ErrorCode code, std::string_view text, const std::function<void()>& action);
inline void check_refused(std::string_view text, const std::function<void()>& action) {
  check_error(ErrorCode::invalid_argument, text, action);
}

/// Repeats `src` for an operator that takes more inputs than the descriptor has.
ReductionDesc with_inputs(ReductionDesc desc);

/// A problem that takes the schedule through its main loop, its remainder and its edges.
ReductionDesc problem_for(Schedule schedule, Type type, Alg alg = Alg::sum);
/// A problem that every schedule for axes can take.
ReductionDesc problem_for_all(Type type, Alg alg = Alg::sum);

/// A seeded view of rank 0 to `most_rank`: transposed, sliced, reversed or broadcast, any axes.
/// Each further input has a layout of its own, and may lack axes.
ReductionDesc random_view(std::mt19937& random, const Operator& alg, Type type, int most_rank,
                          double most_elements);

/// Hands `read` seeded mutations of a good file. It must return, or throw an Error for bad input.
void check_mutations(const std::string& good, const std::function<void(const std::string&)>& read);

}  // namespace clfold::test
