// Which entries of a tuning apply to which problems. An entry serves all problems of its class.
#pragma once

#include "kernels/binary_store.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

/// Equal for the same operators, types and options, and for nests that are laid out alike, with
/// extents between the same powers of two. It is never stored.
std::string shape_class(const CheckedDesc& problem);

/// What errors call a problem.
std::string name_of(const Problem& problem);

/// The given tuning, or else that of the file that CLFOLD_TUNING names.
std::optional<Tuning> chosen_tuning(const std::optional<Tuning>& given);

/// The entries whose pins calls of the problem can get, on some device.
std::vector<TuningEntry> entries_for(const Tuning& tuning, const Problem& problem,
                                     const Target& target);

/// The entries for one device and target.
class TunedPins {
 public:
  TunedPins(Tuning tuning, const DeviceInfo& device, const Target& target);

  /// The caller's `pins` if any is set, or else the pins of the problem's class if they can work.
  [[nodiscard]] Pins find(const CheckedDesc& problem, const Pins& pins, const Target& target) const;

  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

 private:
  Tuning tuning_;
  std::map<std::string, Pins> by_class_;
};

/// An engine's tuning, as EngineOptions describes. Trouble with the default file costs a warning.
TunedPins engine_tuning(const EngineOptions& options, const BinaryStore& binaries,
                        const DeviceInfo& device, Log& log);

}  // namespace clfold
