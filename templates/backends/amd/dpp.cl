// Data-parallel primitives move words within and between rows of 16 lanes. A lane with no source
// keeps its word; if the state is plain it takes zero, which lets the move join the arithmetic.

#define QUAD_PERM_1032 0xb1
#define QUAD_PERM_2301 0x4e
#define ROW_SHR_4 0x114
#define ROW_SHR_8 0x118
#define ROW_BCAST_15 0x142
#define ROW_BCAST_31 0x143
#define DPP(word, control) __builtin_amdgcn_update_dpp(word, word, control, 0xf, 0xf, PLAIN_STATE)
