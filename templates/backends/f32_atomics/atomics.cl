// From cl_ext_float_atomics.
void atomic_sum_f32(global float *total, float x) {
  atomic_fetch_add_explicit((volatile global atomic_float *)total, x, memory_order_relaxed,
                            memory_scope_device);
}
