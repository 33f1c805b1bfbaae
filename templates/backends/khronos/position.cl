// The driver says where a work-item is. Intel's CPU runtime starts a sub-group with each row of a
// group, so several may be short. PoCL 7 neither counts a short last one nor knows its size.

#define MOST_SUBGROUPS(items) (items)
#define LANE_FOR_EACH_SUBGROUP 0
uint lane_id(void) { return get_sub_group_local_id(); }
uint subgroup_id(void) { return get_sub_group_id(); }

uint subgroups_in(uint items) {
  return max(get_num_sub_groups(), (items + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE);
}

uint lanes_in(uint items) {
  return subgroup_id() < get_num_sub_groups() ? get_sub_group_size() : items % SUBGROUP_SIZE;
}
