// A barrier that any branch may follow. PoCL 3.1 takes a branch for the same in all work-items if
// nothing lies between it and a barrier, so here a store always does. A group of one needs no barrier,
// and PoCL 7.1 miscompiles a loop beside one.
void group_meets(void) {
  if (GROUP_SIZE > 1) {
    volatile int met;
    barrier(CLK_LOCAL_MEM_FENCE);
    met = 1;
  }
}
