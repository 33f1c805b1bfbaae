// A work-item folds one chunk of one tensor: the positions from `begin` up to `end`.
state_t fold_chunk(source_t src, const launch_t *launch, index_t begin, index_t end) {
  if (launch->contiguous) return fold_positions(src, launch, (offset_t){0}, begin, end);
  state_t states[LEVELS];
  cascade_start(states, 1);
  for (index_t at = begin; at < end; ++at) {
    const place_t place = locate_reduced(launch, (offset_t){0}, at);
    states[0] = fold_item(states[0], load_item(seek(src, place.src)), place.out, launch->params);
    cascade_carry(states, 1, at - begin + 1, launch->params);
  }
  cascade_finish(states, 1, end - begin, launch->params);
  return states[0];
}
