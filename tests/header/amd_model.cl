// AMD's lane moves as its ISA manuals define them, for waves of WAVE lanes, on any device. Each is
// called where `scratch` is in scope, and exchanges through the group's words before that.

uint model_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

int model_lane(void) { return model_id() % WAVE; }

// A lane that the wave lacks is disabled: reading it, or lane -1, gives `otherwise`.
uint model_read(uint word, int lane, uint otherwise, local uint *scratch) {
  const int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const int from = model_id() - model_lane() + lane;
  scratch[-1 - (int)model_id()] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = lane >= 0 && from < size ? scratch[-1 - from] : otherwise;
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}

// The lane that a DPP control reads, or -1. Waves of 32 have no row broadcasts.
int model_dpp_source(int control) {
  const int lane = model_lane();
  if (control <= 0xff) return (lane & ~3) + (control >> 2 * (lane & 3) & 3);
  if (control >= 0x111 && control <= 0x11f)
    return lane % 16 >= (control & 15) ? lane - (control & 15) : -1;
  if (control == 0x142 && WAVE == 64) return lane >= 16 ? (lane & ~15) - 1 : -1;
  if (control == 0x143 && WAVE == 64) return lane >= 32 ? 31 : -1;
  return -1;
}

uint model_dpp(uint old, uint word, int control, int rows, int banks, bool zero,
               local uint *scratch) {
  word = model_read(word, model_dpp_source(control), zero ? 0 : old, scratch);
  const bool written = (rows >> model_lane() / 16 & 1) & (banks >> model_lane() / 4 % 4 & 1);
  return written ? word : old;
}

// Each lane of a row has four bits that pick a lane of the row's neighbour.
int model_crossed_source(uint low, uint high) {
  return ((model_lane() & ~15) ^ 16) + (upsample(high, low) >> 4 * (model_lane() % 16) & 15);
}

// How many bits of half a wave's mask belong to lanes below the caller.
uint model_below(uint mask, int first) {
  return popcount(mask & (uint)((1UL << clamp(model_lane() - first, 0, 32)) - 1));
}

#define __builtin_amdgcn_update_dpp(old, word, control, rows, banks, zero) \
  model_dpp(old, word, control, rows, banks, zero, scratch)
#define __builtin_amdgcn_permlanex16(old, word, low, high, inactive, zero) \
  model_read(word, model_crossed_source(low, high), zero ? 0 : old, scratch)
#define __builtin_amdgcn_ds_bpermute(address, word) model_read(word, (address) / 4 % WAVE, 0, scratch)
#define __builtin_amdgcn_readlane(word, lane) model_read(word, lane, 0xdeadbeef, scratch)
#define __builtin_amdgcn_mbcnt_lo(mask, base) (model_below(mask, 0) + (base))
#define __builtin_amdgcn_mbcnt_hi(mask, base) (model_below(mask, 32) + (base))
#define __builtin_amdgcn_fence(order, scope) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define __builtin_amdgcn_wave_barrier() barrier(CLK_LOCAL_MEM_FENCE)
