// A tag is the element's index, shifted left by at least one bit. The tag of all ones is therefore free
// to mark an element that is left out.

entry_t first_entry(void) { return entry_of(0, 0); }
entry_t entry_after(entry_t e) { return entry_plus(e, digit_entry(1, 0)); }
entry_t entry_before(entry_t e) { return entry_minus(e, digit_entry(1, 0)); }

// top_entry is at least every real entry. last_entry is greater still, and marks a left-out element.
entry_t top_entry(void) { return entry_of(LAST_CODE, ~(uindex_t)1); }
entry_t last_entry(void) { return entry_of(LAST_CODE, ~(uindex_t)0); }

entry_t entry_if(bool counts, entry_t e) {
  return entry_of(counts ? entry_code(e) : LAST_CODE, counts ? entry_tag(e) : ~(uindex_t)0);
}

// What a work-item has seen of an output's elements. Only a quantile needs it.
typedef struct {
  index_t count;
  uint nan;
} seen_t;

void join_seen(seen_t *seen, seen_t more) {
  seen->count += more.count;
  seen->nan |= more.nan;
}

void see(seen_t *seen, entry_t e, bool counts) {
  join_seen(seen, (seen_t){counts, counts & is_nan_code(entry_code(e))});
}

// Reads a packet of one element. `counts` becomes false if the element is left out.
element_t packet_element(const launch_t *launch, packet_t packet, bool *counts) {
  item_t x[VECT_SIZE];
  decode_packet(packet, x);
  *counts &= !input_is_left_out(x[0]);
  return item_element(x[0], launch->params);
}

entry_t packet_entry(const launch_t *launch, packet_t packet, index_t index, bool *counts) {
  return entry_of(code_of(packet_element(launch, packet, counts)), (uindex_t)index << launch->tag_shift);
}

// Whether the element surely sorts after the bound. A NaN on either side gives false.
bool is_after(element_t x, element_t bound) { return LARGEST_FIRST ? x < bound : x > bound; }
