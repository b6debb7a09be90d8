"""Removing the false third side of triangles in BOLD data.

Noise and blur in a mediator keep it from screening its neighbours off, which leaves a weak edge
between them. That edge scales with the two real ones, and more rows only make it more significant.
"""

import logging

import numpy as np

from edgemark.data.sample import Sample
from edgemark.discovery.linear.directions import adjacent_pairs
from edgemark.discovery.linear.pairs import parents_of_ends, pooled_correlations
from edgemark.numerics.arrays import Bools, Floats, Ints

# An edge goes if it is weaker than this share of the geometric mean of the other two sides,
_OF_BOTH_SIDES = 0.55
# or than this share of one side, if the other is a 2-cycle whose arrows cancel.
_OF_ONE_SIDE = 0.8


def pruned(sample: Sample, arrows: Bools, opposed: Bools, kept: Bools) -> Bools:
    """`arrows` without its weakest triangle sides, one by one. `opposed` and `kept` pairs stay."""
    arrows, adjacent = arrows.copy(), arrows | arrows.T
    pairs = adjacent_pairs(arrows)
    pairs = pairs[(adjacent[pairs[:, 0]] & adjacent[pairs[:, 1]]).any(axis=1)]
    a, b = pairs.T
    removable = ~(opposed | kept | kept.T)[a, b]
    weight, standing = np.zeros(arrows.shape), np.full(len(pairs), np.inf)
    stale = np.ones(len(pairs), np.bool_)
    while stale.any():
        weight[a[stale], b[stale]] = weight[b[stale], a[stale]] = _weights(
            sample, arrows, adjacent, pairs[stale]
        )
        touched = np.zeros(len(arrows), np.bool_)
        touched[pairs[stale]] = True
        judged = removable & touched[a] & touched[b]
        standing[judged] = _standings(weight, opposed, pairs[judged])
        weakest = np.argmin(standing)
        if standing[weakest] >= 1:
            break
        x, y = pairs[weakest]
        for matrix in (arrows, adjacent, weight):
            matrix[x, y] = matrix[y, x] = 0
        standing[weakest], removable[weakest] = np.inf, False
        stale = ((pairs == x) | (pairs == y)).any(axis=1) & adjacent[a, b]
        logging.getLogger("edgemark").info("Pruning triangles: %d sides left", adjacent[a, b].sum())
    return arrows


def _weights(sample: Sample, arrows: Bools, adjacent: Bools, pairs: Ints) -> Floats:
    """The smaller partial correlation, given both ends' parents or given their neighbours."""
    by_set = [pooled_correlations(sample, pairs, parents_of_ends(into, pairs)) for into in (arrows, adjacent)]
    return np.maximum(np.abs(by_set).min(axis=0), 1e-12)


def _standings(weight: Floats, opposed: Bools, pairs: Ints) -> Floats:
    """Each edge's weight over the highest bound that its triangles set."""
    a, b = pairs.T
    edge, third = np.nonzero((weight[a] > 0) & (weight[b] > 0))
    from_a, from_b = weight[a[edge], third], weight[b[edge], third]
    bounds = np.select(
        [opposed[a[edge], third], opposed[b[edge], third]],
        [_OF_ONE_SIDE * from_b, _OF_ONE_SIDE * from_a],
        _OF_BOTH_SIDES * np.sqrt(from_a * from_b),
    )
    standings = np.full(len(pairs), np.inf)
    np.minimum.at(standings, edge, weight[a[edge], b[edge]] / bounds)
    return standings
