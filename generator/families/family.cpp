// The table of families.
#include "families/family.hpp"

#include <algorithm>

#include "table.hpp"

namespace clfold {

namespace dense {
extern const Family family;
}
namespace records {
extern const Family family;
}
namespace bins {
extern const Family family;
}
namespace segments {
extern const Family family;
}

namespace {

constexpr std::array family_table{&dense::family, &records::family, &bins::family,
                                  &segments::family};

struct ScheduleIndex {
  std::vector<ScheduleRow> rows;
  std::vector<const Family*> families;
};

const ScheduleIndex& schedule_index() {
  static const ScheduleIndex index = [] {
    ScheduleIndex all;
    for (const Family* family : family_table) {
      for (const ScheduleRow* row : family->schedules()) {
        const auto place = static_cast<std::size_t>(row->id);
        all.rows.resize(std::max(all.rows.size(), place + 1));
        all.families.resize(all.rows.size());
        all.rows[place] = *row;
        all.families[place] = family;
      }
    }
    return all;
  }();
  return index;
}

}  // namespace

std::span<const Family* const> families() { return family_table; }
const std::vector<ScheduleRow>& schedules() { return schedule_index().rows; }
const ScheduleRow& info(Schedule schedule) { return row_of(schedules(), schedule, "schedule"); }

const Family& family_of(Schedule schedule) {
  return *row_of(schedule_index().families, schedule, "schedule");
}

std::vector<Schedule> pinnable(Grouping grouping, const Target* target) {
  std::vector<Schedule> found;
  for (const ScheduleRow& row : schedules()) {
    if (row.role == ScheduleRow::folds && row.takes(grouping) &&
        (target == nullptr || row.runs_on(*target)))
      found.push_back(row.id);
  }
  return found;
}

/// Wide states would spill if the assembler had to keep to that.
std::optional<int> ScheduleRow::usual_resident_items(const KernelConfig& config,
                                                     const Policy& policy) {
  return config.secondary_alg != SecondaryAlg::none && config.vect_size < 16 ? policy.resident_items
                                                                             : 0;
}

}  // namespace clfold
