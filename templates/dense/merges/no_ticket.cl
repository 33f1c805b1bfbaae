typedef char merge_scratch_t;

// No group waits for another within this launch.
void merge_block(sink_t sink, const launch_t *launch, index_t block, index_t first, index_t count,
                 local merge_scratch_t *scratch) {}
