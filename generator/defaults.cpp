#include "defaults.hpp"

#include <array>

namespace clfold {
namespace {

struct DefaultsRow {
  BackEnd vendor;
  int architecture;  ///< 0 for all of the vendor's
  void (*apply)(Defaults&);
};

/// From the general to the particular.
constexpr std::array<DefaultsRow, 2> overrides{{
    {BackEnd::nvidia, 0,
     [](Defaults& all) {
       // Columns need up to 128 registers, which leaves room for 16 sub-groups. On an H100, the
       // variance of 4097 u8 columns runs at 86% of the ceiling with 128 bytes, and 49% with 64.
       all.column_bytes_in_flight = 128;
       all.column_threads_per_eu = 16;
       // On an H200, the variance of u8 rows of 24 runs at 91% so, and at 79% with 256 by 4.
       all.short_rows_group_size = 128;
       all.short_rows_loads = 8;
     }},
    // On an H100, the argmax of u8 rows of 1025 runs at 92% with 8, and 87% with 4.
    {BackEnd::nvidia, 90, [](Defaults& all) { all.row_vectors_a_lane = 8; }},
}};

}  // namespace

Defaults defaults_for(const Target& target) {
  Defaults all;
  for (const DefaultsRow& row : overrides) {
    if (row.vendor == target.back_end &&
        (row.architecture == 0 || row.architecture == target.architecture))
      row.apply(all);
  }
  return all;
}

}  // namespace clfold
