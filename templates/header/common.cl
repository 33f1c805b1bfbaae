// The lanes of a whole sub-group.
#define CLFOLD_SUBGROUP_SIZE SUBGROUP_SIZE

// Whether a sub-group may make calls that the rest of its group does not.
#define CLFOLD_INDEPENDENT_SUBGROUPS INDEPENDENT_SUBGROUPS

#define WORDS_OF(type) ((sizeof(type) + 3) / 4)

// The length of `local uint scratch[]` for a group of `size` work-items that reduces this type.
#define CLFOLD_SCRATCH_WORDS(size, type) (MOST_SUBGROUPS(size) * (WORDS_OF(type) + LANES_IN_MEMORY * SUBGROUP_SIZE))

// The length of `local uint slots[]` for one call of clfold_fixed_group_reduce.
#define CLFOLD_SLOT_WORDS(size, type) ((MOST_SUBGROUPS(size) - (MOST_SUBGROUPS(size) > 1)) * WORDS_OF(type))

// Any work-item may call these. A sub-group has fewer than CLFOLD_SUBGROUP_SIZE lanes if it is
// short.
uint clfold_lane(void) { return lane_id(); }
uint clfold_lane_count(void) { return lanes_in(item_count()); }
uint clfold_subgroup_id(void) { return subgroup_id(); }
uint clfold_subgroup_count(void) { return subgroups_in(item_count()); }

// Lets the lanes of a sub-group see each other's writes to local memory. The sub-group calls.
void clfold_subgroup_barrier(void) { subgroup_barrier(); }
