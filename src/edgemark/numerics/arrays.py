"""Short names for array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
# Kernels write np.int64(0) where a literal 0 would make numba compile a callee twice.
Index = int | np.integer[Any]
