// A long reduction first goes through stages. In each, one launch finds a bracket from a sample, and
// another keeps the elements within the bracket as candidates. The workspace starts with a record for
// each stage and output.

typedef struct {
  ulong low_code, low_tag, high_code, high_tag;
  long start;  // of the candidates in the workspace, in stored_t
  index_t capacity;
  count_t seen, below, kept;
  uint nan;
  uint open;  // whether the bracket has no upper end
} stage_record_t;

global stage_record_t *stage_record(sink_t sink, const launch_t *launch, index_t stage, index_t output) {
  return (global stage_record_t *)(sink.workspace + ((long)stage * launch->outputs + output) * STAGE_WORDS);
}

// The candidates of the earlier stages. If a bracket missed, or its candidates overflowed, the last
// launch reads the source, and any launch before that reads nothing.
feed_t open_feed(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t output) {
  const feed_t source = source_feed(src, launch, lists, output);
  feed_t feed = source;
  index_t last = launch->values - 1;  // the highest rank that the result needs
  for (index_t stage = 0; stage < launch->stage && output < launch->outputs; ++stage) {
    const stage_record_t record = *stage_record(sink, launch, stage, output);
    if (!TAKES_K && stage == 0) {
      feed.seen = (seen_t){count_of(record.seen), record.nan != 0};
      feed.rank = job_aim(launch, 0, feed.seen.count).rank;
      last = min(feed.rank + 1, feed.seen.count - 1);
    }
    const bool settled = !TAKES_K && (feed.seen.nan || feed.seen.count == 0);
    feed.candidates = (const global stored_t *)sink.workspace + record.start;
    feed.count = settled ? 0 : count_of(record.kept);
    feed.rank -= count_of(record.below);
    last -= count_of(record.below);
    if (settled) break;
    if (feed.count <= record.capacity && feed.rank >= 0 && (last < feed.count || record.open)) continue;
    feed = source;
    if (!FINISHES) feed.count = 0;
    break;
  }
  return feed;
}
