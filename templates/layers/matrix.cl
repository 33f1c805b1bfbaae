// A matrix of states in local memory skips a cell after every 16, or else work-items that store a
// vector each would meet in one bank.

#define MATRIX_CELLS(states) ((states) + (states) / 16)
uint matrix_cell(uint i) { return MATRIX_CELLS(i); }

// Folds a matrix of states pairwise into its first row. The whole group calls. It has no barrier
// if there is one row.
void fold_matrix(local state_t *matrix, uint rows, uint width, params_t params) {
  while (rows > 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint upper = (rows + 1) / 2;
    for (uint i = get_local_id(0); i < (rows - upper) * width; i += GROUP_SIZE)
      matrix[matrix_cell(i)] =
          op_combine(matrix[matrix_cell(i)], matrix[matrix_cell(upper * width + i)], params);
    rows = upper;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
