// From cl_ext_float_atomics.
void atomic_sum_f64(global double *total, double x) {
  atomic_fetch_add_explicit((volatile global atomic_double *)total, x, memory_order_relaxed,
                            memory_scope_device);
}
