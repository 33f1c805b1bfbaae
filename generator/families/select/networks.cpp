// Reductions so short that one work-item, or one lane of a CPU's vectors, sorts all the elements.
// For a few extremes, a GPU's work-item sorts them a round at a time.
#include "families/select/select.hpp"

namespace clfold::selections {
namespace {

/// A GPU's work-item holds four entries for each step of full_unroll_factor.
constexpr std::array unroll_factors{1, 2, 3, 4, 6, 8, 12, 16};
constexpr int most_register_bytes = 256;

std::int64_t network_size(const KernelConfig& config) {
  if (config.schedule == Schedule::select_network)
    return std::int64_t{4} * config.full_unroll_factor;
  // The lanes' entries fill a first-level cache. No vector compares entries of 16 bytes.
  return entry_bytes(config) == 16 ? 32 : 32768 / cpu_lanes / entry_bytes(config);
}

bool goes_in_rounds(const KernelConfig& config) {
  return config.schedule == Schedule::select_network && takes_k(config);
}

std::int64_t network_bytes(const KernelConfig& config) {
  return takes_k(config) ? (network_size(config) + 1) * entry_bytes(config) * config.group_size : 0;
}

/// Whether the network should take the nest. A pinned one takes all that it can.
bool suits(const KernelConfig& key, const Nest& nest, const Request& request) {
  const std::int64_t count = volume(nest.reduced);
  const std::int64_t size = network_size(key);
  if (!goes_in_rounds(key)) return count <= size;
  if (size < values_of(nest)) return false;
  if (request.pins.full_unroll_factor) return true;
  // Teams pass over most of a long reduction's elements, and share the work of a few outputs.
  // The device has no say, so that a bundle for one size needs only one of the two.
  const bool many = outputs_of(nest) >= 24576;
  return size >= std::min<std::int64_t>(count, 8) &&
         (request.pins.schedule || count <= (many ? 2048 : 64));
}

/// Batcher's merge exchange, with a line for each step whose exchanges are independent.
std::string sorting_function(int size) {
  std::string text = "void sort_entries(entry_t e[NETWORK_SIZE]) {\n";
  const int top = power_of_two(size - 1, size);
  for (int bit = top; bit > 0; bit /= 2) {
    for (int reach = 2 * top, gap = bit, first = 0; reach > bit;
         reach /= 2, gap = reach - bit, first = bit) {
      int count = 0;
      for (int i = 0; i + gap < size; ++i) {
        if ((i & bit) != first) continue;
        text += fmt::format("{} order(e, {}, {});",
                            count == 0 ? " " : (count % 5 == 0 ? "\n " : ""), i, i + gap);
        ++count;
      }
      if (count > 0) text += '\n';
    }
  }
  return text + "}\n";
}

}  // namespace

constexpr ScheduleRow network_row{.id = Schedule::select_network,
                                  .name = "select_network",
                                  .unroll =
                                      [](const KernelConfig&, const Policy&) {
                                        return Unroll{1, 1};
                                      },
                                  .local_bytes = network_bytes,
                                  .blocks = output_blocks};

constexpr ScheduleRow network_cpu_row{.id = Schedule::select_network_cpu,
                                      .name = "select_network_cpu",
                                      .devices = ScheduleRow::cpus,
                                      .unroll =
                                          [](const KernelConfig&, const Policy&) {
                                            return Unroll{1, 1};
                                          },
                                      .blocks = output_blocks};

std::vector<KernelConfig> network_keys(const KernelConfig& sized, const Request& request) {
  const Schedule schedule = request.pins.schedule.value_or(
      request.target.cpu ? Schedule::select_network_cpu : Schedule::select_network);
  if (sized.grouping != Grouping::axes || schedule == Schedule::select_teams) return {};
  if (!request.pins.schedule && request.pins.local_acc > 1) return {};
  KernelConfig key = select_key(sized, schedule, request);
  if (request.target.cpu || request.pins.full_unroll_factor) return {key};
  std::vector<KernelConfig> all;
  for (const int unroll_factor : unroll_factors) {
    key.full_unroll_factor = unroll_factor;
    if (network_size(key) * entry_bytes(key) > most_register_bytes) break;
    if (!request.pins.group_size && local_bytes(key) > request.target.local_memory_bytes) {
      key.group_size = std::max(key.group_size / 2, 1);
      key.subgroup_size = std::min(key.subgroup_size, key.group_size);
    }
    if (local_bytes(key) <= request.target.local_memory_bytes) all.push_back(key);
  }
  return all;
}

std::optional<Phase> plan_network(const Nest& nest, const KernelConfig& sized,
                                  const Request& request) {
  const std::int64_t count = volume(nest.reduced);
  for (const KernelConfig& key : network_keys(sized, request)) {
    if (count == 0 || !suits(key, nest, request)) continue;
    Phase phase{.nest = nest,
                .config = key,
                .block_outputs = request.target.cpu
                                     ? round_up(least_cpu_elements / count, cpu_lanes)
                                     : key.group_size,
                .reasons = {"select_network: each output has few elements"}};
    set_groups(phase, request, count);
    return phase;
  }
  if (request.pins.schedule && request.pins.schedule != Schedule::select_teams)
    impossible("schedule {} is impossible for {} elements; use select_teams",
               to_string(*request.pins.schedule), count);
  return {};
}

void add_network_fields(Struct& launch, const Phase& phase) {
  if (!goes_in_rounds(phase.config)) return;
  launch.indices({{"across", lies_across(phase.nest) ? 1 : 0}},
                 "whether outputs lie closer together than their elements do");
}

void write_network(KernelWriter& writer) {
  const auto size = static_cast<int>(network_size(writer.config));
  add_entries(writer, Prelude()
                          .define("NETWORK_SIZE", size)
                          .define("MERGE_SIZE", power_of_two(2 * size - 1, 2 * size))
                          .define("LANES", cpu_lanes));
  writer.add("select/feed_axes.cl");
  if (writer.config.schedule == Schedule::select_network) {
    writer.add("select/networks/network_registers.cl");
    writer.add(generated_section(sorting_function(size)));
  } else {
    writer.add("select/networks/network_lanes.cl");
  }
  if (goes_in_rounds(writer.config))
    return writer.add("select/networks/select_network_extremes.cl");
  writer.add_all({"select/networks/sorted.cl",
                  fmt::format("select/networks/{}.cl", to_string(writer.config.schedule))});
}

}  // namespace clfold::selections
