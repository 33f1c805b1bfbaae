// Positions in the source.

typedef index_t offset_t;
offset_t move(offset_t from, index_t steps, offset_t stride) { return from + steps * stride; }
source_t seek(source_t src, offset_t offset) { return src + offset; }
index_t lead_offset(offset_t offset, index_t lead) { return offset; }

// The planner takes vectors only along an axis of stride 1.
offset_t vector_step(offset_t stride) { return VECT_SIZE > 1 ? 1 : stride; }
