// A barrier that any branch may follow. PoCL 3.1 takes a branch for the same in all work-items if
// nothing lies between it and a barrier, so here a store always does.
void group_meets(void) {
  volatile int met;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (GROUP_SIZE > 1) met = 1;
}
