"""Sends past the end of a NumPy array, unless FIXED is set."""
import os

import numpy as np
from mpi4py import MPI


def share(values, column):
    MPI.COMM_WORLD.Bcast([values, 1, column])


rows = 64 if "FIXED" in os.environ else 80
column = MPI.DOUBLE.Create_vector(rows, 1, 64).Commit()
share(np.zeros((64, 64)), column)
print(MPI.COMM_WORLD.allreduce({"ranks": 1}["ranks"]), "ranks finished")
column.Free()
