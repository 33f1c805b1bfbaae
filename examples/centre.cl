// Subtracts the mean from each element.

#define centre_APPLIES
#define centre_FRACTIONAL
typedef acc_t centre_state;
typedef acc_t centre_summary;

centre_state centre_identity(void) { return 0; }
centre_state centre_map(value_t x, long index) { return x; }
centre_state centre_combine(centre_state a, centre_state b) { return a + b; }
centre_summary centre_finish(centre_state sum, long count) { return sum / count; }
result_t centre_apply(value_t x, long index, centre_summary mean) { return x - mean; }
