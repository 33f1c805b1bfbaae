#include "operators/states.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "operators/operators.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

struct Size {
  std::int64_t bytes;
  std::int64_t alignment;
};

/// The size of an output's state, with each field padded to `unit` bytes.
std::int64_t total_bytes(const KeyOutput& output, const KernelConfig& config, std::int64_t unit) {
  std::int64_t bytes = 0;
  for (const Field& field : *form_of(output, config).state) {
    const std::int64_t size = info(resolve(field.type, output, config)).size;
    bytes += round_up(size * field.lanes * field.elements, unit) * field.copies;
  }
  return bytes;
}

Size size_bound(const KeyOutput& output, const KernelConfig& config) {
  const std::optional<Fields>& fields = form_of(output, config).state;
  if (!fields) return {most_own_state_bytes, most_own_state_bytes};
  int alignment = 4;
  for (const Field& field : *fields) {
    alignment = std::max(alignment, info(resolve(field.type, output, config)).size * field.lanes);
  }
  return {std::clamp<std::int64_t>(total_bytes(output, config, alignment), 4, most_own_state_bytes),
          alignment};
}

}  // namespace

void check_states(const KernelConfig& config) {
  for (const KeyOutput& output : config.outputs) {
    if (output.alg.built_in()) continue;
    const OperatorFile& file = form_of(output, config);
    if (!file.state) continue;
    if (const std::int64_t bytes = total_bytes(output, config, 1); bytes > most_own_state_bytes) {
      refuse("{}: {}_state has {} bytes or more; the limit is {}", file.file, file.name, bytes,
             most_own_state_bytes);
    }
    const auto type_of = [&](const Field& field) { return resolve(field.type, output, config); };
    if (file.merge != SecondaryAlg::none &&
        std::ranges::adjacent_find(*file.state, std::not_equal_to(), type_of) !=
            file.state->end()) {
      refuse("{}: {}_MERGE needs every field of {}_state to have one type", file.file, file.name,
             file.name);
    }
  }
}

/// The schedules of histograms and selections leave elements out by themselves.
bool leaves_out(const KernelConfig& config) {
  return (config.skip_nan || config.masked) && config.grouping != Grouping::values &&
         !selects(config);
}

std::int64_t state_bytes(const KeyOutput& output, const KernelConfig& config) {
  return size_bound(output, config).bytes;
}

std::int64_t state_bytes(const KernelConfig& config) {
  Size all{0, 4};
  for (const KeyOutput& output : config.outputs) {
    Size size = size_bound(output, config);
    if (has_exact_sums(output, config)) {
      const Type field = field_type(output, config);
      size = {size.bytes / info(field).size * (8 + 8 * bins_of(field)), 8};
    }
    if (leaves_out(config)) {  // which adds a count
      size.alignment = std::max<std::int64_t>(size.alignment, 8);
      size.bytes = round_up(round_up(size.bytes, 8) + 8, size.alignment);
    }
    all = {round_up(all.bytes, size.alignment) + size.bytes,
           std::max(all.alignment, size.alignment)};
  }
  return round_up(all.bytes, all.alignment);
}

KernelConfig with_plain_states(KernelConfig config) {
  config.plain_states = true;
  return config;
}

bool has_wide_states(const KernelConfig& config) {
  return std::ranges::any_of(config.outputs,
                             [&](const KeyOutput& output) { return is_wide(output, config); });
}

std::int64_t record_bytes(const KernelConfig& config) {
  return 8 + round_up(state_bytes(config), 8);
}

bool rounds(const KeyOutput& output, const KernelConfig& config) {
  const OperatorFile& file = form_of(output, config);
  if (needs_an_element(output.alg) || selects(output.alg) || file.merge == SecondaryAlg::min ||
      file.merge == SecondaryAlg::max || has_exact_sums(output, config)) {
    return false;
  }
  return !file.state || std::ranges::any_of(*file.state, [&](const Field& field) {
    return is_float(resolve(field.type, output, config));
  });
}

bool rounds(const KernelConfig& config) {
  return std::ranges::any_of(config.outputs,
                             [&](const KeyOutput& output) { return rounds(output, config); });
}

SecondaryAlg plain_merge(const KernelConfig& config) {
  const OperatorFile& file = form_of(config.outputs.front(), config);
  if (leaves_out(config) || config.outputs.size() > 1 || file.applies || !file.state ||
      file.state->empty() || has_exact_sums(config.outputs.front(), config))
    return SecondaryAlg::none;
  // The sign of an index is not known here.
  const FieldType field = file.state->front().type;
  const bool plain =
      field.kind != FieldType::index && !is_complex(resolve(field, config.outputs.front(), config));
  return plain ? file.merge : SecondaryAlg::none;
}

Type field_type(const KeyOutput& output, const KernelConfig& config) {
  return part_of(resolve(form_of(output, config).state->front().type, output, config));
}

Type field_type(const KernelConfig& config) { return field_type(config.outputs.front(), config); }

std::int64_t field_count(const KernelConfig& config) {
  const KeyOutput& output = config.outputs.front();
  const int size = info(field_type(config)).size;
  const bool scalars = std::ranges::all_of(*form_of(output, config).state,
                                           [](const Field& field) { return field.lanes == 1; });
  return (scalars ? total_bytes(output, config, 1) : state_bytes(config)) / size;
}

}  // namespace clfold
