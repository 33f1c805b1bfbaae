// Where a row lies, which is at that `position` of the walk.
offset_t row_offset(const launch_t *launch, offset_t start, index_t row, index_t position) {
  return move(start, row, launch->step);
}
