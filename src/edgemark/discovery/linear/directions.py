"""What an orientation step returns, and what all of them share."""

from typing import NamedTuple

import numpy as np

from edgemark.graph.knowledge import Constraints
from edgemark.numerics.arrays import Bools, Floats, Ints


class Directions(NamedTuple):
    """One entry for each adjacent pair (a, b), with a < b."""

    pairs: Ints
    forward: Bools  # a -> b is drawn
    backward: Bools  # b -> a is drawn; both make a 2-cycle, and neither an undirected edge
    probability: Floats  # of a -> b rather than b -> a; for a 2-cycle, that it is one
    imbalance: Floats  # in a 2-cycle, the strength of a -> b less that of b -> a

    def arrows(self, size: int) -> Bools:
        arrows = np.zeros((size, size), np.bool_)
        a, b = self.pairs.T
        arrows[a, b], arrows[b, a] = self.forward, self.backward
        return arrows


def adjacent_pairs(arc: Bools) -> Ints:
    pairs = np.stack(np.divmod(np.flatnonzero(arc | arc.T), len(arc)), axis=1)
    return pairs[pairs[:, 0] < pairs[:, 1]]


def directions_of(arrows: Bools, pairs: Ints, probability: Floats) -> Directions:
    a, b = pairs.T
    return Directions(pairs, arrows[a, b], arrows[b, a], probability, np.zeros(len(pairs)))


def obeying(directions: Directions, constraints: Constraints) -> Directions:
    """Point each edge that knowledge allows one way only in that way, for certain."""
    a, b = directions.pairs.T
    can_go, can_return = constraints.allowed[a, b], constraints.allowed[b, a]
    free = can_go & can_return
    return directions._replace(
        forward=np.where(free, directions.forward, can_go),
        backward=np.where(free, directions.backward, can_return),
        probability=np.where(free, directions.probability, can_go),
    )
