"""The calls of languages.f90 from Python, and a pickled object, on one rank.

Prints "name<TAB>nanoseconds" of processor time for each call, the best of several batches.
"""
import time
import timeit

import numpy as np
from mpi4py import MPI

alone = MPI.COMM_SELF
values, inbox = np.zeros(4), np.zeros(4)


def bcast_python() -> None:
    alone.Bcast(values, 0)


def exchange_python() -> None:
    MPI.Request.Waitall([alone.Irecv(inbox, 0), alone.Isend(values, 0)])


def pickle_python() -> None:
    alone.sendrecv({"step": 1}, 0, source=0)


REPEATS = 5000
for work in (bcast_python, exchange_python, pickle_python):
    best = min(timeit.repeat(work, timer=time.process_time, number=REPEATS, repeat=7))
    print(f"{work.__name__}\t{best / REPEATS * 1e9:.1f}")
