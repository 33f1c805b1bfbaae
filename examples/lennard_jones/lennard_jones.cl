// Lennard-Jones forces and energies over a cluster pair list. A sub-group takes one cluster of
// atoms, and its lanes share the atoms of the clusters near it. The list has each pair both ways.
#include <clfold.h>

#define LANES CLFOLD_SUBGROUP_SIZE
#define OWN_LANES (LANES < CLUSTER ? LANES : CLUSTER)  // side by side on the cluster's own atoms
#define PRELOAD 16                                     // neighbour clusters at a time

// Cluster c has the neighbours from starts[c] up to starts[c + 1]. The two `energies` start as 0.
CLFOLD_KERNEL void lennard_jones(const global float4 *positions, const global uint *starts,
                                 const global uint *neighbours, uint clusters,
                                 global float4 *forces, global float *energies) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(GROUP_SIZE, float)];
  local uint preloaded[GROUP_SIZE / LANES][PRELOAD];
  local uint *nearby = preloaded[clfold_subgroup_id()];
  const uint lane = clfold_lane();
  const uint cluster = get_group_id(0) * clfold_subgroup_count() + clfold_subgroup_id();
  const bool active = cluster < clusters;

  float repulsion = 0, dispersion = 0;
  for (uint own = lane % OWN_LANES; active && own < CLUSTER; own += OWN_LANES) {
    const uint i = cluster * CLUSTER + own;
    float4 force = 0;
    // The length of this loop differs between sub-groups.
    for (uint first = starts[cluster]; first < starts[cluster + 1]; first += PRELOAD) {
      const uint count = min(starts[cluster + 1] - first, (uint)PRELOAD);
      for (uint k = lane; k < count; k += LANES) nearby[k] = neighbours[first + k];
      clfold_subgroup_barrier();
      for (uint k = lane / OWN_LANES; k < count * CLUSTER; k += LANES / OWN_LANES) {
        const uint j = nearby[k / CLUSTER] * CLUSTER + k % CLUSTER;
        const float4 apart = positions[i] - positions[j];
        const float r2 = dot(apart, apart);
        if (j == i || r2 >= CUTOFF * CUTOFF) continue;
        const float inverse6 = 1 / (r2 * r2 * r2);
        force += apart * (24 * inverse6 * (2 * inverse6 - 1) / r2);
        repulsion += 2 * inverse6 * inverse6;
        dispersion -= 2 * inverse6;
      }
      clfold_subgroup_barrier();
    }
    force.x = clfold_subgroup_strided_reduce_sum_f32(force.x, LANES, OWN_LANES, scratch);
    force.y = clfold_subgroup_strided_reduce_sum_f32(force.y, LANES, OWN_LANES, scratch);
    force.z = clfold_subgroup_strided_reduce_sum_f32(force.z, LANES, OWN_LANES, scratch);
    if (lane < OWN_LANES) forces[i] = force;
  }

  repulsion = clfold_group_reduce_sum_f32(repulsion, active, scratch);
  if (get_local_id(0) == 0) clfold_atomic_sum_f32(&energies[0], repulsion);
  // The device level is those two steps in one call.
  clfold_device_reduce_sum_f32(&energies[1], dispersion, active, scratch);
}
