#pragma once

#include <clfold/key.hpp>

namespace clfold {

std::string_view to_string(SecondaryAlg secondary_alg);
std::string_view to_string(Power power);
std::string_view to_string(Load load);
std::string_view to_string(Emit emit);
std::string_view to_string(Grouping grouping);
SecondaryAlg parse_secondary_alg(std::string_view text);

/// The fields as name=value, in lines of at most 100 columns that each start with `indent`.
std::string wrap_fields(const std::vector<KeyField>& list, std::string_view indent);

/// Copies into the key each pin that is set.
void apply_pins(const Pins& pins, KernelConfig& config);

}  // namespace clfold
