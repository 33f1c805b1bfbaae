// Where a row lies, which is at that `position` of the walk. The weights follow the position.
offset_t row_offset(const launch_t *launch, offset_t start, index_t row, index_t position) {
  offset_t at = move(start, row, launch->step);
  at.of[WEIGHTS] = start.of[WEIGHTS] + position * launch->step.of[WEIGHTS];
  return at;
}
