#include "kernel_sections.hpp"

#include <fmt/format.h>

#include "glue.hpp"
#include "key_names.hpp"
#include "operators.hpp"
#include "post_ops.hpp"
#include "prelude.hpp"
#include "ragged_schedules.hpp"
#include "result_glue.hpp"
#include "states.hpp"
#include "types.hpp"

namespace clfold {
namespace {

class Writer : SectionList {
 public:
  using SectionList::SectionList;

  std::vector<Section> write() && {
    if (config().schedule == Schedule::sort) return write_sort();
    const bool fused = config().outputs.size() > 1;
    // A driver's sub-groups come in one size.
    const bool other_size =
        has_driver_subgroups(target()) && config().subgroup_size != target().subgroup_size;
    const Target lanes =
        other_size ? with_portable_lanes(target(), config().subgroup_size) : target();
    Prelude prelude;
    if (config().src_types.size() == 1 && !reads_states())
      prelude.add_input(config().src_types[0], config());
    if (!fused) prelude.add_output(config().outputs[0], config());
    add(Section{.file = "",
                .text = prelude.add_kernel(config())
                            .add_lists(config())
                            .add_results(config())
                            .add_lanes(lanes, config().subgroup_size)
                            .add_plain(config())
                            .text() +
                        input_type(config())});
    add("layers/flat_group.cl");
    add_all(lane_files(lanes));
    add_all(atomic_files(target()));
    add_all(back_end_files(target(), "half"));
    add_all(back_end_files(target(), "issue"));
    fused ? add_fused_operators() : add_output(config().outputs[0]);
    add("layers/words.cl");
    add_load();
    add("layers/absorb.cl");
    if (config().padding_bits != 0) add_padding();
    add("layers/divide.cl");
    if (config().result_rank > 0) add("results/map.cl");
    add("layers/nest.cl");
    if (target().cpu) add("backends/cpu/cascade.cl");
    if (config().load == Load::unaligned && sources_of(config()) == 1 &&
        reads_by_words(config().src_types[0], config().vect_size))
      add("backends/nvidia/unaligned_packets.cl");
    add("layers/work_item.cl");
    add_all(subgroup_files(config(), lanes));
    add_all({"layers/group.cl", "layers/matrix.cl"});
    add("results/record.cl");
    if (config().result_rank > 0) {
      add_mapped_sink();
    } else {
      add(fused ? "layers/emit_several.cl" : "layers/emit.cl");
      if (fused) add(generated_section(fused_sink(config())));
    }
    config().grouping == Grouping::axes ? add_dense() : add_ragged();
    return finish(lanes);
  }

 private:
  std::vector<Section> finish(const Target& lanes) {
    // Intel's CPU runtime would widen the code again across work-items, and crash on a large state.
    const std::string attribute =
        target().cpu ? "__attribute__((vec_type_hint(float8)))\n" : kernel_attribute(lanes);
    add(whole(generated_section(kernel_function(config(), attribute))));
    return std::move(sections);
  }

  std::vector<Section> write_sort() {
    add(Section{.file = "", .text = Prelude().add_kernel(config()).add_lists(config()).text()});
    add_all({"layers/matrix.cl", "ragged/status.cl", "schedules/sort.cl"});
    return finish(Target());
  }

  /// Gives a prefix to these names in the sections from `first` on, for a later one to wrap them.
  void rename(std::size_t first, const Names& names, std::string_view prefix) {
    const std::span<Section> part = std::span(sections).subspan(first);
    Names keep = defined_names(part);
    for (const std::string& name : names) keep.erase(name);
    prefix_names(part, prefix, keep);
  }

  void add_padding() {
    rename(0, {"item_state", "op_absorb"}, "bare_");
    add("layers/padding.cl");
  }

  void add_mapped_sink() {
    for (std::size_t i = 0; i < config().outputs.size(); ++i) {
      const Type dst = config().outputs[i].dst_type;
      if (config().outputs[i].post_ops.empty()) continue;
      add_scope(fmt::format("post{}_", i), [&] {
        add(generated_section(Prelude()
                                  .add_input(dst, config())
                                  .add_conversion(config().post_type, dst)
                                  .add_accumulator(config().post_type, config().post_type)
                                  .text()));
        add_arithmetic(config().post_type);
        add_conversion(config().post_type, dst, {});
      });
    }
    std::size_t number = 0;
    for (const Type type : post_tensor_types(config())) {
      add_scope(fmt::format("tensor{}_", number++), [&] {
        add(generated_section(Prelude().add_input(type, config()).text()));
        add(std::string(info(type).file), {"encode"});
      });
    }
    add("results/post_ops.cl");
    add(generated_section(mapped_sink(config())));
    add("results/clear.cl");
  }

  void add_conversion(Type result, Type dst, Names omit) {
    add(result == Type::f32 ? "types/no_rounding.cl" : "types/rounding.cl");
    if (target().back_end == BackEnd::nvidia && target().architecture >= 80)
      add("backends/nvidia/bf16.cl");
    add(std::string(info(dst).file), std::move(omit));
  }

  void add_cpu_layer() {
    if (!info(config().schedule).cpu) return;
    if (sources_of(config()) == 1) add("backends/cpu/ahead.cl");
    add("layers/cpu.cl");
  }

  void add_schedule() { add(fmt::format("schedules/{}.cl", to_string(config().schedule))); }

  void add_dense() {
    add_merge();
    add_cpu_layer();
    if (config().schedule == Schedule::short_rows) add_short_rows();
    add_schedule();
    add("layers/blocks.cl");
  }

  void add_ragged() {
    add_all({"ragged/status.cl", "ragged/lists.cl"});
    const Schedule schedule = config().schedule;
    if (info(schedule).job == Job::bins || schedule == Schedule::bin_results) {
      add_in_fields(
          [&] {
            add_all({fmt::format("cells/{}.cl", to_string(config().secondary_alg)),
                     "cells/private.cl",
                     has_two_cells(config()) ? "cells/two_a_field.cl" : "cells/one_a_field.cl",
                     "merges/atomic.cl", "merges/bins.cl"});
          },
          {"bin_t", "BIN_CELLS", "add_to_bin", "add_to_private_bin", "bin_of"});
      add(schedule == Schedule::private_bins ? "ragged/bins_private.cl" : "ragged/bins_shared.cl");
      add(schedule == Schedule::bin_results ? "schedules/bin_results.cl" : "schedules/bins.cl");
    } else {
      const bool gathers = config().grouping != Grouping::segments;
      add_all({"ragged/path.cl", "ragged/loose_ends.cl",
               gathers ? "ragged/rows_gathered.cl" : "ragged/rows_in_order.cl",
               config().preload ? "ragged/preload.cl" : "ragged/no_preload.cl"});
      add_cpu_layer();
      if (schedule == Schedule::segment_rows_cpu) add("schedules/rows_cpu.cl", {"fold_block"});
      add_schedule();
      if (info(schedule).cpu) add("ragged/walk_cpu.cl");
    }
    add("ragged/blocks.cl");
  }

  void add_output(const KeyOutput& output) {
    add_operator(output);
    add_conversion(result_type(output), output.dst_type, {"decode"});
    if (config().reproducible && is_float(output.dst_type)) {
      rename(sections.size() - 1, {"encode"}, "plain_");
      add("types/canonical.cl");
    }
    add(config().blocked_dst ? "results/store_blocked.cl" : "results/store.cl");
  }

  void add_fused_operators() {
    for (std::size_t i = 0; i < config().outputs.size(); ++i) {
      add_scope(fmt::format("out{}_", i), [&] {
        add(generated_section(Prelude().add_output(config().outputs[i], config()).text()));
        add_output(config().outputs[i]);
        add("loads/items.cl");
        add("layers/absorb.cl");
      });
    }
    add(generated_section(fused_operator(config()), reads_states() ? Names{"op_absorb"} : Names()));
  }

  /// Whether so many elements are narrow ones that the back end moves as whole words.
  [[nodiscard]] bool reads_by_words(Type type, int elements) const {
    const int size = info(type).size;
    return target().back_end == BackEnd::nvidia && size < 4 && elements * size % 4 == 0;
  }

  void add_short_rows() {
    if (sources_of(config()) > 1) return add("loads/rows_in_place.cl");
    add("loads/rows_staged.cl");
    const Type type = config().src_types[0];
    if (reads_by_words(type, config().vect_size) &&
        reads_by_words(type, config().tail_unroll_factor))
      add("backends/nvidia/row_words.cl");
  }

  void add_packets(Type type) {
    if (target().cpu && type == Type::f16) add("backends/cpu/f16.cl");
    add(std::string(info(type).file), {"encode"});
    add("loads/packet.cl");
    if (reads_by_words(type, config().vect_size)) {
      add("backends/nvidia/narrow.cl");
      add("backends/nvidia/unaligned.cl",
          config().load == Load::aligned ? Names{"load_packet"} : Names());
    }
    add(fmt::format("loads/{}.cl", to_string(config().load)));
    add("loads/decode.cl");
  }

  void add_load() {
    add(reads_states() ? "loads/states.cl" : "loads/items.cl");
    if (sources_of(config()) == 1) {
      if (!reads_states()) {
        add_packets(config().src_types[0]);
        add("loads/values.cl");
      }
      add("layers/one_source.cl");
      return;
    }
    for (std::size_t i = 0; i < config().src_types.size(); ++i) {
      add_scope(fmt::format("in{}_", i), [&] {
        add(generated_section(Prelude().add_input(config().src_types[i], config()).text()));
        add_packets(config().src_types[i]);
        add("loads/gather.cl");
      });
    }
    add("layers/several_sources.cl");
    add(generated_section(joined_sources(config())));
  }

  /// Cells take the fields for acc_t. Where a user's are of another type, they get their own.
  template <class Add>
  void add_in_fields(Add add_sections, const Names& keep) {
    const Type type = field_type(config());
    const bool own_type = type != config().outputs[0].acc_type;
    add_scope(
        own_type ? "field_" : "",
        [&] {
          if (own_type) {
            add(generated_section(Prelude().add_accumulator(type, type).text()));
            add_arithmetic(type);
          }
          add_sections();
        },
        keep);
  }

  void add_merge() {
    const bool atomic = config().global_acc == GlobalAcc::atomic;
    if (atomic) {
      const std::string cells = fmt::format("cells/{}.cl", to_string(config().secondary_alg));
      add_in_fields([&] { add_all({cells, "merges/atomic.cl"}); }, {"deposit", "collect"});
    } else {
      add(fmt::format("merges/{}.cl", to_string(config().global_acc)));
    }
    const bool tickets = atomic || config().global_acc == GlobalAcc::ordered;
    add(tickets ? "merges/last_group.cl" : "merges/no_last_group.cl");
  }
};

}  // namespace

std::vector<Section> kernel_sections(const KernelConfig& config, const Target& target) {
  return Writer(config, target).write();
}

}  // namespace clfold
