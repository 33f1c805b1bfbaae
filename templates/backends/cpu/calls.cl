// PoCL inlines nothing unless told to, and then keeps no state in a register.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)

// x86's usual calls pack a struct's floats in pairs, and no loop that has those becomes vector
// code.
#pragma clang diagnostic ignored "-Wignored-attributes"
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNPACKED static __attribute__((regcall))

// OpenCL's own prefetch does nothing on PoCL. A driver that goes through SPIR-V crashes on clang's,
// so only a compiler that writes a CPU's own code gets that.
#if (defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__)) && !defined(__SPIR__)
#define PREFETCH(address) __builtin_prefetch((const private void *)(address))
#else
#define PREFETCH(address)
#endif
