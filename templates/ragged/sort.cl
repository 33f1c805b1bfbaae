// A stable radix sort of the rows by their keys, after which each bin is a segment of gathered
// rows. Each digit takes three launches: groups count their digits, one adds up the counts, and
// groups move their rows. A last launch finds where the bins start.
//
// All steps are one kernel, in which those that are not due get nothing to do.

#define DIGITS (1 << DIGIT_BITS)
#define TILE_KEYS (ITEM_KEYS * GROUP_SIZE)

typedef struct {
  uint ranks[MATRIX_CELLS(DIGITS * GROUP_SIZE)];  // for each digit and work-item
  index_t totals[GROUP_SIZE];
  index_t next[DIGITS];  // where the group's next row with each digit goes
  ushort order[TILE_KEYS];
  uchar digits[TILE_KEYS];
} scratch_t;

typedef struct {
  const global entry_t *keys;
  global uint *status;
  global index_t *workspace;
} buffers_t;

index_t key_at(const launch_t *sort, buffers_t buffers, index_t i) {
  if (sort->shift > 0) return buffers.workspace[sort->from + i];
  const entry_t key = buffers.keys[i];
  if (MISSING_KEYS && key == sort->missing_key) return sort->bins;  // after every bin
  if ((uentry_t)key < (uindex_t)sort->bins) return key;
  report(buffers.status, ENTRY_LIST, i);
  return 0;
}

uint digit_at(const launch_t *sort, buffers_t buffers, index_t i) {
  return key_at(sort, buffers, i) >> sort->shift & (DIGITS - 1);
}

local uint *rank_of(local scratch_t *scratch, uint digit, uint item) {
  return scratch->ranks + matrix_cell(digit * GROUP_SIZE + item);
}

// The sum of `x` over the work-items before the caller. The whole group calls.
index_t sum_before(index_t x, local index_t *totals) {
  const uint id = get_local_id(0);
  index_t sum = x;
  for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
    totals[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += id >= distance ? totals[id - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return sum - x;
}

void count_digits(const launch_t *sort, buffers_t buffers, index_t begin, index_t end,
                  local scratch_t *scratch) {
  const uint id = get_local_id(0);
  const bool due = sort->step == 1;
  for (uint digit = 0; digit < DIGITS; ++digit) *rank_of(scratch, digit, id) = 0;
#pragma unroll 4
  for (index_t i = begin + id; i < (due ? end : 0); i += GROUP_SIZE)
    ++*rank_of(scratch, digit_at(sort, buffers, i), id);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = id; digit < (due ? DIGITS : 0); digit += GROUP_SIZE) {
    index_t count = 0;
    for (uint item = 0; item < GROUP_SIZE; ++item) count += *rank_of(scratch, digit, item);
    buffers.workspace[sort->counts + digit * sort->splits + get_group_id(1)] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Turns the counts into the places where each group's rows of each digit start.
void add_up_counts(const launch_t *sort, buffers_t buffers, local scratch_t *scratch) {
  global index_t *counts = buffers.workspace + sort->counts;
  const int all = sort->step == 2 ? DIGITS * sort->splits : 0, share = all / GROUP_SIZE + 1;
  const int begin = get_local_id(0) * share, end = min(begin + share, all);
  index_t sum = 0;
  for (int i = begin; i < end; ++i) sum += counts[i];
  sum = sum_before(sum, scratch->totals);
  for (int i = begin; i < end; ++i) {
    const index_t count = counts[i];
    counts[i] = sum;
    sum += count;
  }
}

// Sorts the tile's `digits` into `order`. After it, the last work-item's ranks are the digits'
// ends.
void order_tile(uint count, local scratch_t *scratch) {
  const uint id = get_local_id(0), end = min((id + 1) * ITEM_KEYS, count);
  for (uint digit = 0; digit < DIGITS; ++digit) *rank_of(scratch, digit, id) = 0;
  for (uint i = id * ITEM_KEYS; i < end; ++i) ++*rank_of(scratch, scratch->digits[i], id);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = id * DIGITS; i < (id + 1) * DIGITS; ++i) sum += *rank_of(scratch, 0, i);
  sum = sum_before(sum, scratch->totals);
  for (uint i = id * DIGITS; i < (id + 1) * DIGITS; ++i) {
    const uint own = *rank_of(scratch, 0, i);
    *rank_of(scratch, 0, i) = sum;
    sum += own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id * ITEM_KEYS; i < end; ++i)
    scratch->order[(*rank_of(scratch, scratch->digits[i], id))++] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
}

uint digit_start(local scratch_t *scratch, uint digit) {
  return digit > 0 ? *rank_of(scratch, digit - 1, GROUP_SIZE - 1) : 0;
}

void move_rows(const launch_t *sort, buffers_t buffers, index_t begin, index_t end,
               local scratch_t *scratch) {
  const uint id = get_local_id(0);
  const bool due = sort->step == 3;
  for (uint digit = id; digit < (due ? DIGITS : 0); digit += GROUP_SIZE)
    scratch->next[digit] = buffers.workspace[sort->counts + digit * sort->splits + get_group_id(1)];
  for (index_t tile = begin; tile < (due ? end : 0); tile += TILE_KEYS) {
    const uint count = min(end - tile, (index_t)TILE_KEYS);
#pragma unroll 5
    for (uint i = id; i < count; i += GROUP_SIZE)
      scratch->digits[i] = digit_at(sort, buffers, tile + i);
    barrier(CLK_LOCAL_MEM_FENCE);
    order_tile(count, scratch);
    for (uint place = id; place < count; place += GROUP_SIZE) {
      const uint i = scratch->order[place], digit = scratch->digits[i];
      const long to = sort->to + scratch->next[digit] + (place - digit_start(scratch, digit));
      const index_t key = key_at(sort, buffers, tile + i);
      const index_t row =
          sort->shift > 0 ? buffers.workspace[sort->from + sort->rows + tile + i] : tile + i;
      buffers.workspace[to] = key;
      buffers.workspace[to + sort->rows] = row;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = id; digit < DIGITS; digit += GROUP_SIZE)
      scratch->next[digit] += digit_start(scratch, digit + 1) - digit_start(scratch, digit);
  }
}

void find_offsets(const launch_t *sort, buffers_t buffers) {
  const index_t items = get_num_groups(1) * GROUP_SIZE, last = sort->step == 4 ? sort->bins : -1;
  for (index_t bin = get_group_id(1) * GROUP_SIZE + get_local_id(0); bin <= last; bin += items) {
    index_t low = 0;
    for (index_t count = sort->rows; count > 0;) {
      const bool after = buffers.workspace[sort->to + low + count / 2] < bin;
      low += after ? count / 2 + 1 : 0;
      count = after ? (count - 1) / 2 : count / 2;
    }
    buffers.workspace[sort->offsets + bin] = low;
  }
}

void sort_step(const launch_t *sort, buffers_t buffers, local scratch_t *scratch) {
  const long share = (sort->rows / (index_t)get_num_groups(1) / TILE_KEYS + 1) * TILE_KEYS;
  const index_t begin = min((long)get_group_id(1) * share, (long)sort->rows);
  const index_t end = min(begin + share, (long)sort->rows);
  count_digits(sort, buffers, begin, end, scratch);
  add_up_counts(sort, buffers, scratch);
  move_rows(sort, buffers, begin, end, scratch);
  find_offsets(sort, buffers);
}
