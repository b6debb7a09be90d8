"""Time xges on each table of a .npy file, in an environment that has it."""

import sys
import time

import numpy as np
from xges import XGES


def search(values: np.ndarray) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    found = XGES(alpha=2).fit(values, extended_search=False, verbose=0)
    return time.perf_counter() - start, found.to_adjacency_matrix() != 0


tables = np.load(sys.argv[1])
search(np.ascontiguousarray(tables[0][:, :20]))  # compiles it
seconds, arcs = zip(*map(search, tables), strict=True)
np.savez(sys.argv[2], seconds=seconds, arcs=arcs)
