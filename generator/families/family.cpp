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
namespace histograms {
extern const Family family;
}
namespace tables {
extern const Family family;
}
namespace segments {
extern const Family family;
}

std::span<const Family* const> families() {
  static constexpr std::array table{&dense::family, &records::family, &histograms::family,
                                    &bins::family,  &tables::family,  &segments::family};
  return table;
}

const std::vector<ScheduleRow>& schedules() {
  static const std::vector<ScheduleRow> rows = [] {
    std::vector<ScheduleRow> all;
    for (const Family* family : families()) {
      for (const ScheduleRow& row : family->schedules()) all.emplace_back(row).family = family;
    }
    std::ranges::sort(all, {}, &ScheduleRow::id);
    return all;
  }();
  return rows;
}

const ScheduleRow& info(Schedule schedule) { return row_of(schedules(), schedule, "schedule"); }

std::vector<Schedule> pinnable(Grouping grouping, const Target* target) {
  std::vector<Schedule> found;
  for (const ScheduleRow& row : schedules()) {
    if (row.role == ScheduleRow::folds && row.takes(grouping) &&
        (target == nullptr || row.runs_on(*target)))
      found.push_back(row.id);
  }
  return found;
}

}  // namespace clfold
