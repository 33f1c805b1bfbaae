bool at_most(entry_t a, entry_t b) { return a <= b; }
entry_t entry_min(entry_t a, entry_t b) { return min(a, b); }
entry_t entry_max(entry_t a, entry_t b) { return max(a, b); }
entry_t entry_plus(entry_t a, entry_t b) { return a + b; }
entry_t entry_minus(entry_t a, entry_t b) { return a - b; }
int entry_width(entry_t e) { return 8 * sizeof e - clz(e); }
uint entry_digit(entry_t e, int shift) { return e >> shift; }
entry_t digit_entry(uint digit, int shift) { return (entry_t)digit << shift; }
