"""Values so far from all others that they are codes or slips, such as 999 among heights in metres."""

import numpy as np

from edgemark.numerics.arrays import Bools, Floats

# Strays are at most this share of a column, and this many times as far from its median as any other value.
_MOST_SHARE, _GAP = 0.05, 10
_FEWEST_ROWS = 20
_GLANCE = 32


def strays(run: Floats, spans: Floats) -> Bools | None:
    """The stray cells of rows x variables, if there are any. `spans` are the columns' ranges."""
    # A column with strays spans more than five times what its other values do, which a few rows show.
    glance = np.sort(run[:: max(len(run) // _GLANCE, 1)], axis=0)
    middle = glance[len(glance) * 3 // 4] - glance[len(glance) // 4]
    found = None
    for column in np.flatnonzero(~(spans <= _GAP * middle) & (spans > 0)):
        values = run[:, column]
        seen = values[~np.isnan(values)]
        if len(seen) < _FEWEST_ROWS:
            continue
        centre = np.median(seen)
        furthest = np.sort(np.abs(seen - centre))[-int(_MOST_SHARE * len(seen)) - 1 :]
        below = furthest[:-1][(furthest[1:] > _GAP * furthest[:-1])]
        # A column that is mostly one value has no scale to stray from.
        if len(below) and furthest[0] > 0:
            found = np.zeros(run.shape, np.bool_) if found is None else found
            found[:, column] = np.abs(values - centre) > below[0]
    return found
