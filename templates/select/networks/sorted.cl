// Writes an output's results, from its entries in order.
void emit_sorted(sink_t sink, const launch_t *launch, index_t output, const entry_t *sorted, seen_t seen) {
  if (TAKES_K) {
    for (index_t value = 0; value < launch->values; ++value)
      emit_extreme(sink, launch, output, value, sorted_at(sorted, launch, value));
  } else {
    for (index_t job = 0; job < launch->jobs; ++job) {
      const aim_t aim = job_aim(launch, job, max(seen.count, (index_t)1));
      emit_quantile(sink, launch, output, job, seen, aim.part, sorted_at(sorted, launch, aim.rank),
                    sorted_at(sorted, launch, aim.rank + 1));
    }
  }
}
