// Where an output lies in one of several destinations.
index_t locate_result(const launch_t *launch, int destination, index_t output) {
  axis_t axes[KEPT_RANK];
#pragma unroll
  for (int a = 0; a < KEPT_RANK; ++a) {
    axes[a] = launch->kept[a];
    axes[a].out_stride = launch->dst_strides[destination * KEPT_RANK + a];
  }
  return locate(axes, KEPT_RANK, output, (place_t){0}).out;
}
