// A sum of doubles has no wider type to go to, and a bin may take any number of them. So a second
// cell adds up exactly what the first one's additions rounded away.

#define FIELD_CELLS 2

// NaN where the sum is not finite.
double rounding_error(double a, double b) {
  const double sum = a + b, b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

void add_field(global ulong *cells, acc_t x) {
  const double error = rounding_error(fetch_and_add(cells, x), x);
  if (fabs(error) > 0) cell_update(cells + 1, error);
}

void add_private_field(local ulong *cells, acc_t x, bool own) {
  const double error = rounding_error(as_double(update_private(cells, x, own)), x);
  if (fabs(error) > 0) update_private(cells + 1, error, own);
}

acc_t field_value(const ulong *bits, acc_t identity) {
  return as_double(bits[0]) + as_double(bits[1]);
}
