"""Heat diffusion over a NumPy grid, with a halo exchange and a reduction in each step.

Usage: diffusion.py SIDE STEPS
"""
import sys

import numpy as np
from mpi4py import MPI


def diffuse(side: int, steps: int) -> None:
    world = MPI.COMM_WORLD
    above, below = (world.rank - 1) % world.size, (world.rank + 1) % world.size
    grid = np.random.default_rng(world.rank).random((side + 2, side))
    inner, change, total = grid[1:-1], np.zeros((side, side)), np.zeros(1)
    for _ in range(steps):
        MPI.Request.Waitall([
            world.Irecv(grid[0], above, 0),
            world.Irecv(grid[-1], below, 1),
            world.Isend(grid[-2], below, 0),
            world.Isend(grid[1], above, 1),
        ])
        np.add(grid[:-2], grid[2:], out=change)
        change[:, 1:] += inner[:, :-1]
        change[:, :-1] += inner[:, 1:]
        change *= 0.1
        inner *= 0.6
        inner += change
        inner[side // 2, side // 2] = 1
        world.Allreduce(np.array([inner.sum()]), total)


diffuse(int(sys.argv[1]), int(sys.argv[2]))
