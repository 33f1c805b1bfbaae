void group_meets(void) { barrier(CLK_LOCAL_MEM_FENCE); }
