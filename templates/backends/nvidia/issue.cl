// Puts all the loads above in flight. The assembler would save registers by waiting for the first
// few, but moves nothing across an event for the profiler.
void issue_loads(void) { __asm__ volatile("pmevent 0;" ::: "memory"); }
