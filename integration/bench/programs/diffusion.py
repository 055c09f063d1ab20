"""Heat diffusion over a NumPy grid, with a halo exchange and a reduction in each step."""
import sys

import numpy as np
from mpi4py import MPI

world = MPI.COMM_WORLD
above, below = (world.rank - 1) % world.size, (world.rank + 1) % world.size
side, steps = int(sys.argv[1]), int(sys.argv[2])
grid = np.random.default_rng(world.rank).random((side + 2, side))
total = np.zeros(1)
for _ in range(steps):
    MPI.Request.Waitall([
        world.Irecv(grid[0], above, 0),
        world.Irecv(grid[-1], below, 1),
        world.Isend(grid[-2], below, 0),
        world.Isend(grid[1], above, 1),
    ])
    inner = grid[1:-1]
    inner += 0.1 * (grid[:-2] + grid[2:] + np.roll(inner, 1, 1) + np.roll(inner, -1, 1) - 4 * inner)
    world.Allreduce(np.array([inner.sum()]), total)
