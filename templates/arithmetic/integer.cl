// Arithmetic on an integer accumulator. It wraps, which only unsigned types may do in C.

acc_t acc_lowest(void) { return ACC_LOWEST; }
acc_t acc_highest(void) { return ACC_HIGHEST; }
bool acc_isnan(acc_t x) { return false; }

// OpenCL's abs would do, but PoCL gets it wrong for the lowest value.
acc_t signed_abs(long x) { return x < 0 ? -(ulong)x : x; }
#define acc_abs(x) ((__typeof__(x))-1 < 0 ? signed_abs(x) : (acc_t)(x))

acc_t acc_add(acc_t a, acc_t b) { return (ulong)a + (ulong)b; }
acc_t acc_mul(acc_t a, acc_t b) { return (ulong)a * (ulong)b; }
acc_t acc_min(acc_t a, acc_t b) { return a < b ? a : b; }
acc_t acc_max(acc_t a, acc_t b) { return a > b ? a : b; }

typedef ulong wide_t;
wide_t as_wide(ulong bits) { return bits; }
void atomic_add_wide(global ulong *cell, wide_t x) { add_to_cell(cell, x); }

// An unsigned integer that sorts as x does.
ulong acc_to_rank(acc_t x) { return (ulong)x - (ulong)ACC_LOWEST; }
acc_t acc_from_rank(ulong rank) { return rank + (ulong)ACC_LOWEST; }
