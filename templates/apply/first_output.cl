// The first output is the one that applies.

typedef out0_summary_t summary_t;
typedef out0_result_t result_t;
typedef out0_dst_t dst_t;
typedef out0_dst_word_t dst_word_t;
dst_t encode(result_t x) { return out0_encode(x); }
result_t op_left_out(void) { return out0_op_left_out(); }

summary_t op_summarise(state_t s, long count, params_t params) {
  return out0_op_summarise(s.s0, count, params.p0);
}

result_t op_apply(input_t x, long index, summary_t summary, params_t params) {
  return out0_op_apply(x, index, summary, params.p0);
}
