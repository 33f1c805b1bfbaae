// The table of families.
#include "families/family.hpp"

#include <algorithm>

#include "operators/operators.hpp"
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
namespace selections {
extern const Family family;
}
namespace many {
extern const Family family;
}
namespace applying {
extern const Family family;
}

namespace {

constexpr std::array families{&dense::family,      &records::family,  &histograms::family,
                              &bins::family,       &tables::family,   &segments::family,
                              &selections::family, &applying::family, &many::family};

}  // namespace

Work work_of(const KernelConfig& config) {
  if (selects(config) && !info(config.schedule).reads_records) return Work::selects;
  return applies(config) ? Work::applies : Work::folds;
}

std::vector<const Family*> families_for(Work work) {
  std::vector<const Family*> found;
  std::ranges::copy_if(families, std::back_inserter(found),
                       [&](const Family* family) { return family->work == work; });
  return found;
}

Plan plan_by(Work work, const Nest& nest, const KernelConfig& what, const Request& request) {
  const auto takes = [&](const Family* family) { return family->takes(nest, what, request); };
  const std::vector<const Family*> asked = families_for(work);
  return (*std::ranges::find_if(asked, takes))->plan(nest, what, request);
}

const std::vector<ScheduleRow>& schedules() {
  static const std::vector<ScheduleRow> rows = [] {
    std::vector<ScheduleRow> all;
    for (const Family* family : families) {
      for (const ScheduleRow& row : family->schedules()) all.emplace_back(row).family = family;
    }
    std::ranges::sort(all, {}, &ScheduleRow::id);
    return all;
  }();
  return rows;
}

const ScheduleRow& info(Schedule schedule) { return row_of(schedules(), schedule, "schedule"); }

std::vector<Schedule> pinnable(Grouping grouping, Work work, const Target* target) {
  std::vector<Schedule> found;
  for (const ScheduleRow& row : schedules()) {
    if (row.role == ScheduleRow::folds && row.takes(grouping) && row.family->work == work &&
        (target == nullptr || row.runs_on(*target)))
      found.push_back(row.id);
  }
  return found;
}

}  // namespace clfold
