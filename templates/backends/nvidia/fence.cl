// mem_fence would not do: here it orders nothing between groups.
void device_fence(void) { __asm__ volatile("fence.acq_rel.gpu;" ::: "memory"); }
