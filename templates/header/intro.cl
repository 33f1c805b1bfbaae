// Reductions for your own kernels. Declare each kernel that uses them with CLFOLD_KERNEL.
//
// Functions end in their operator: sum, min or max with _f32, _f64, _s32, _u32, _s64 or _u64, as in
// clfold_group_reduce_sum_f32; `and`; `or`; and any that the header was asked for. Those of
// sum_f32, which come first, carry the comments. Names that start with clf_ are private.
//
// A team is `width` neighbouring lanes: a power of two up to CLFOLD_SUBGROUP_SIZE, and the same for
// all who call together. `scratch` is local memory of CLFOLD_SCRATCH_WORDS, which the group shares.
// It must be free when a function is called, and is free again when that returns.
//
// "The sub-group calls" means all its lanes together. Unless CLFOLD_INDEPENDENT_SUBGROUPS is 1, it
// means the whole group.
