void device_fence(void) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"); }
