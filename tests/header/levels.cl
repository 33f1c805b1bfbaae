// Every form of every level, for the operator NAME. The test defines IN, OUT, TYPE, TOTAL, MOVES,
// ENTER, LEAVE, STATE_OF, PARAMS and ATOMIC, and gives each copy of this file its own NAME.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define PARAMETERS                                                                        \
  const global IN *in, const global uint *choices, global OUT *out, global uint *places, \
      global TOTAL *totals, uint width, uint stride, local uint *memory, local uint *slots
#define FORMS_KERNEL(name, parts)                                                         \
  CLFOLD_KERNEL void JOIN(name, NAME)(PARAMETERS) {                                       \
    JOIN(forms_, NAME)(parts, in, choices, out, places, totals, width, stride, memory, slots); \
  }
#define FORM(form) JOIN(clfold_##form##_, NAME)

// `choices` holds each work-item's flag, its team's number of valid lanes, and a lane to read.
static inline __attribute__((always_inline)) void JOIN(forms_, NAME)(uint parts, PARAMETERS) {
  const uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint i = get_group_id(0) * size + get_local_id(0) +
                 get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  local uint *scratch = memory + size;  // AMD's model takes the words before it
  const TYPE x = ENTER(in[i], i);
  const bool flag = choices[3 * i];
  const uint team = i - clfold_lane() % width;
  const uint present = min(clfold_lane_count() - clfold_lane() / width * width, width);
  places += 4 * i;
  places[0] = clfold_subgroup_id();
  places[1] = clfold_lane();
  places[2] = clfold_lane_count();
  places[3] = clfold_subgroup_count();

  out += 13 * i;
  if (parts & 1) {
    out[0] = LEAVE(FORM(subgroup_reduce)(x, width, scratch PARAMS));
    out[1] = LEAVE(FORM(subgroup_all_reduce)(x, width, scratch PARAMS));
    out[2] = LEAVE(FORM(subgroup_partial_reduce)(x, width, choices[3 * team + 1], scratch PARAMS));
  }
  if (parts & 2) {
    const uint lane = choices[3 * i + 2] % present, shared_lane = choices[3 * team + 2] % present;
    out[3] = LEAVE(FORM(subgroup_head_reduce)(x, width, flag, scratch PARAMS));
    out[4] = LEAVE(FORM(subgroup_tail_reduce)(x, width, flag, scratch PARAMS));
    out[6] = LEAVE(JOIN(clfold_shuffle_, MOVES)(x, width, lane, scratch));
    out[7] = LEAVE(JOIN(clfold_broadcast_, MOVES)(x, width, shared_lane, scratch));
  }
  if (parts & 4) {
    out[8] = LEAVE(FORM(group_reduce)(x, true, scratch PARAMS));
    out[9] = LEAVE(FORM(group_reduce)(x, flag, scratch PARAMS));
    out[10] = LEAVE(FORM(group_all_reduce)(x, !flag, scratch PARAMS));
    out[11] = LEAVE(FORM(group_all_reduce)(x, true, scratch PARAMS));
  }
  if (parts & 8) {
    FORM(device_reduce)(totals, x, flag, scratch PARAMS);
    out[5] = LEAVE(FORM(subgroup_strided_reduce)(x, width, stride, scratch PARAMS));
    out[12] = LEAVE(FORM(fixed_group_reduce)(x, flag, size, slots, scratch PARAMS));
    if (!flag) ATOMIC(totals + 1, x);
  }
}

// PoCL's time to compile grows steeply with the barriers in a kernel.
#if IN_PARTS
FORMS_KERNEL(part0_, 1)
FORMS_KERNEL(part1_, 2)
FORMS_KERNEL(part2_, 4)
FORMS_KERNEL(part3_, 8)
#else
FORMS_KERNEL(part0_, 15)
#endif

// Reports both totals and the memory that a group of `size` needs, and starts the totals afresh.
kernel void JOIN(totals_, NAME)(const global IN *in, global OUT *out, global uint *words,
                                global TOTAL *totals, uint size) {
  for (int t = 0; t < 2; ++t) {
    out[t] = LEAVE(STATE_OF(totals[t]));
    const TYPE first = ENTER(in[0], 0);
    STATE_OF(totals[t]) = first;
  }
  words[0] = CLFOLD_SCRATCH_WORDS(size, TYPE);
  words[1] = CLFOLD_SLOT_WORDS(size, TYPE);
}
