// Where states go.

typedef struct {
  global dst_t *dst;
  global uint *workspace;  // all zeros before and after a call
} sink_t;

void emit_result(sink_t sink, const launch_t *launch, index_t output, state_t state, long count) {
  sink.dst[locate_output(launch, output).out] = encode(op_finish(state, count, 0, launch->params));
}
