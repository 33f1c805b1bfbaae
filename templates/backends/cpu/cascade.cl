void cascade_move(state_t *from, state_t *into, int width, params_t params) {
#pragma clang loop vectorize_width(VECT_SIZE) interleave_count(1) unroll(disable)
  for (int i = 0; i < width; ++i) {
    into[i] = op_combine(into[i], from[i], params);
    from[i] = op_identity();
  }
}
