// The smallest magnitude, which is the norm of order -inf.
#define absmin_FRACTIONAL
#define absmin_MERGE min

typedef acc_t absmin_state;

absmin_state absmin_identity(void) { return acc_highest(); }
absmin_state absmin_map(value_t x, long index) { return acc_abs(x); }
absmin_state absmin_combine(absmin_state a, absmin_state b) { return acc_min(a, b); }
result_t absmin_finish(absmin_state s, long count) { return s; }
