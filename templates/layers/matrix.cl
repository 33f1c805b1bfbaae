// Folds a matrix of states pairwise into its first row. The whole group calls. It has no barrier
// if there is one row.
void fold_matrix(local state_t *matrix, uint rows, uint width, params_t params) {
  while (rows > 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint upper = (rows + 1) / 2;
    for (uint i = get_local_id(0); i < (rows - upper) * width; i += GROUP_SIZE)
      matrix[i] = op_combine(matrix[i], matrix[upper * width + i], params);
    rows = upper;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
