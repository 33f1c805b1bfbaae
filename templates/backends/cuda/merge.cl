// Here a local pointer is a generic address, which the instructions for shared memory do not take.
ulong shared_address(local ulong *cell) { return __cvta_generic_to_shared(cell); }
