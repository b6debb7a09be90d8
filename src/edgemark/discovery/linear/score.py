"""The score of a node given its parents, summed over subjects. Its unit is the deviance, -2 ln L."""

import math
from typing import NamedTuple

import numpy as np

from edgemark.numerics.arrays import Bools, Floats, Index, Ints
from edgemark.numerics.compiled import kernel_inlined
from edgemark.numerics.regression import Regression, regress, room_for_regression

# Gains below this are ties: score-equivalent graphs differ by rounding error.
TIE = 1e-4
# So many variance ratios can be multiplied without underflow, and share one logarithm.
_RATIOS_PER_LOGARITHM = 16


class Fit(NamedTuple):
    """What the likelihood needs of the data."""

    correlations: Floats  # subject x variable x variable
    present: Bools  # subject x variable
    rows: Floats  # the weight of each subject: its number of independent rows


class Price(NamedTuple):
    """What a parent must gain to be worth having."""

    cost: Floats  # by the node's other parents and the subjects that have them all; its last row is infinite
    surcharge: Floats  # parent x child: added to the cost, and never negative


def scratch_for(fit: Fit, parents: int) -> tuple[Regression, Floats]:
    """The `room` and `gains` that `deviance` needs for up to so many parents."""
    size = fit.present.shape[1]
    return room_for_regression(size, parents), np.empty((2, size))


@kernel_inlined
def has_family(present: Bools, subject: int, node: Index, parents: Ints, count: Index) -> bool:
    has = present[subject, node]
    for i in range(count):
        has &= present[subject, parents[i]]
    return has


@kernel_inlined
def deviance(
    fit: Fit, node: Index, parents: Ints, count: Index, least: float, room: Regression, gains: Floats
) -> float:
    """The sum of rows x ln(residual variance) over the subjects that have the node and its parents.

    `gains[0, x]` becomes the fall in deviance that x brings, as one of the parents or as one more.
    A gain below `least` may be reported as 0. `gains[1]` is scratch.
    """
    correlations, present, rows = fit
    ratio = room.ratio
    subjects, size = present.shape
    for x in range(size):
        gains[0, x] = 0.0
        gains[1, x] = 1.0
    ceiling = math.exp(-least / rows[0]) if subjects == 1 else 1.0
    total = 0.0
    for s in range(subjects):
        if has_family(present, s, node, parents, count):
            total += rows[s] * math.log(regress(correlations[s], node, parents, count, room))
            for x in range(size):
                gains[1, x] *= ratio[x]
        if s + 1 == subjects or rows[s + 1] != rows[s] or (s + 1) % _RATIOS_PER_LOGARITHM == 0:
            for x in range(size):
                if gains[1, x] < ceiling:
                    gains[0, x] -= rows[s] * math.log(gains[1, x])
                gains[1, x] = 1.0
    return total
