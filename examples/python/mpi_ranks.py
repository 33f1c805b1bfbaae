"""Reduces an array whose rows are spread over MPI's ranks. Any number of ranks gives the same bits.

Run it as: mpiexec -n 3 python mpi_ranks.py
"""

import numpy as np
from mpi4py import MPI

import clfold

STATISTICS = ["mean", "variance"]

world = MPI.COMM_WORLD
# Each rank makes the whole array only so that it can check the result.
data = np.random.default_rng(1).lognormal(0, 4, (6000, 32)).astype(np.float32)
start, stop = (len(data) * rank // world.size for rank in (world.rank, world.rank + 1))

mine = clfold.Partial(STATISTICS, data.shape, data.dtype, axis=0, order="reproducible")
mine.add(data[start:stop], origin=start)
results = world.allreduce(mine).result()

assert np.array_equal(results, clfold.reduce(data, STATISTICS, axis=0, order="reproducible"))
print(f"Rank {world.rank} of {world.size} has the same bits as one call.")
