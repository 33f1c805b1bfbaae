// A sub-group is a run of SUBGROUP_SIZE work-items. Of a group of `items`, the last may be short.

uint item_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

uint item_count(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

#define MOST_SUBGROUPS(items) (((items) + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE)

// Whether the first sub-group has a lane for each of the others. Groups have 1024 work-items at
// most.
#define LANE_FOR_EACH_SUBGROUP (INDEPENDENT_SUBGROUPS && SUBGROUP_SIZE >= 32)

uint lane_id(void) { return item_id() % SUBGROUP_SIZE; }
uint subgroup_id(void) { return item_id() / SUBGROUP_SIZE; }
uint subgroups_in(uint items) { return MOST_SUBGROUPS(items); }

// The lanes that the caller's sub-group has.
uint lanes_in(uint items) { return min(items - subgroup_id() * SUBGROUP_SIZE, (uint)SUBGROUP_SIZE); }
