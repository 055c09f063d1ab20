"""Drops a request, and with it the last reference to the array that it sends."""
import numpy as np
from mpi4py import MPI

MPI.COMM_SELF.Isend(np.zeros(1000), 0)
MPI.COMM_SELF.Recv(np.zeros(1000), 0)
