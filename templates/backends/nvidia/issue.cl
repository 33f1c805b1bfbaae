// Puts all the loads above in flight. The assembler would save registers by waiting for the first
// few, but moves nothing across an event for the profiler.
void issue_loads(void) { __asm__ volatile("pmevent 0;" ::: "memory"); }

// Lanes that a loop of swaps has parted stay apart until told otherwise, and then load one by one.
// The whole sub-group calls.
void rejoin_lanes(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }
