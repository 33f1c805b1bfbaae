// Rounds to nearest even, and saturates, with no branch. The last place of the sum is 1.
dst_t encode(result_t x) {
  return x != x ? 0 : (char)as_int(acc_lower(127, acc_raise(-128, x)) + 0x1.8p23f);
}
