// OpenCL 1.2 has no stronger fence, and this one need not order anything between groups.
void device_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
