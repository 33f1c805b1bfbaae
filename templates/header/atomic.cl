// Folds `x` into `total`, atomically. Any work-item may call.
void clfold_atomic_NAME(global TOTAL *total, TYPE x) {
  const union {
    state_t state;
    field_t fields[sizeof(state_t) / sizeof(field_t)];
  } plain = {x};
  for (uint f = 0; f < sizeof(state_t) / sizeof(field_t); ++f)
    atomic_fold((global field_t *)total + f, plain.fields[f]);
}

void update_total(global TOTAL *total, state_t state, params_t unused) {
  clfold_atomic_NAME(total, state);
}
