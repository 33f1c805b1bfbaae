feed_t open_feed(source_t src, sink_t sink, const launch_t *launch, lists_t lists, index_t output) {
  return source_feed(src, launch, lists, output);
}
