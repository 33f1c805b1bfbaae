// An entry is what the schedule sorts: a code, and below it a tag that tells equal elements apart.
// Together they make an integer of 128 bits.

typedef struct {
  ulong code, tag;
} entry_t;

#define TAG_SHIFT (64 - INDEX_BITS)
entry_t entry_of(code_t code, uindex_t tag) { return (entry_t){code, (ulong)tag << TAG_SHIFT}; }
code_t entry_code(entry_t e) { return e.code; }
uindex_t entry_tag(entry_t e) { return e.tag >> TAG_SHIFT; }

bool at_most(entry_t a, entry_t b) { return (a.code < b.code) | ((a.code == b.code) & (a.tag <= b.tag)); }

entry_t entry_min(entry_t a, entry_t b) {
  const bool first = at_most(a, b);
  return (entry_t){first ? a.code : b.code, first ? a.tag : b.tag};
}

entry_t entry_max(entry_t a, entry_t b) {
  const bool first = at_most(b, a);
  return (entry_t){first ? a.code : b.code, first ? a.tag : b.tag};
}

entry_t entry_plus(entry_t a, entry_t b) {
  return (entry_t){a.code + b.code + (a.tag + b.tag < a.tag), a.tag + b.tag};
}

entry_t entry_minus(entry_t a, entry_t b) {
  return (entry_t){a.code - b.code - (a.tag < b.tag), a.tag - b.tag};
}

int entry_width(entry_t e) { return e.code != 0 ? 128 - clz(e.code) : 64 - clz(e.tag); }

uint entry_digit(entry_t e, int shift) {
  return shift >= 64 ? e.code >> (shift - 64) : e.tag >> shift | e.code << 1 << (63 - shift);
}

entry_t digit_entry(uint digit, int shift) {
  if (shift >= 64) return (entry_t){(ulong)digit << (shift - 64), 0};
  return (entry_t){(ulong)digit >> 1 >> (63 - shift), (ulong)digit << shift};
}
