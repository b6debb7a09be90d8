"""The default for data of any skew: the equivalence class, with what non-Gaussian noise adds to it."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from edgemark.discovery.linear.dependence import Dependence
from edgemark.discovery.linear.directions import Directions
from edgemark.graph.paths import find_cycle
from edgemark.numerics.arrays import Bools, Floats, Ints

_MOST_PASSES = 12
_KNOWN = 1e6
# An arrow x -> y passes on this share of its log odds to y - z, which would otherwise make a new collider.
_PASSED_ON, _MOST_PASSED_ON = 0.9, 6.0


class Standard(NamedTuple):
    """When log odds become an arrow."""

    certainty: float
    keeps_class: bool  # whether the class's arrows need only the odds on their side
    surest: float  # the highest probability that is ever stated

    def directions(self, pairs: Ints, odds: Floats, in_class: Floats) -> Directions:
        """`odds` are of a -> b, and `in_class` is 1 where the class has that arrow and -1 for b -> a."""
        chance = np.minimum(expit(np.abs(odds)), self.surest)
        is_drawn = (chance >= self.certainty) | (self.keeps_class & (in_class * odds > 0))
        probability = np.where(odds >= 0, chance, 1 - chance)
        return Directions(
            pairs, is_drawn & (odds >= 0), is_drawn & (odds < 0), probability, np.zeros(len(odds))
        )


def generic_directions(
    dependence: Dependence, arc: Bools, class_odds: Floats, free: Bools, standard: Standard
) -> Directions:
    """Add to the class `arc` the arrows that the noise supports, and withdraw those that it refutes.

    `class_odds` are the Gaussian log odds of a -> b. Only `free` pairs may change.
    """
    pairs, in_class = dependence.pairs, np.sign(class_odds)
    arrows, added = arc & ~arc.T, np.zeros(len(pairs))
    for _ in range(_MOST_PASSES):
        evidence = class_odds + _implied(arc, pairs, added) + dependence.odds(arrows)
        odds = np.where(free, evidence, _KNOWN * in_class)
        directions = standard.directions(pairs, odds, in_class)
        if find_cycle((a, b) for a, b in np.argwhere(directions.arrows(len(arc))).tolist()):
            odds = _without_cycles(len(arc), pairs, odds)
            directions = standard.directions(pairs, odds, in_class)
        before, arrows = arrows, directions.arrows(len(arc))
        if np.array_equal(before, arrows):
            break
        added = np.where((directions.forward | directions.backward) & (in_class == 0), odds, 0)
    return directions


def _implied(arc: Bools, pairs: Ints, added: Floats) -> Floats:
    """Meek's first rule, as log odds for the class's undirected edges. `added` are those of new arrows."""
    a, b = pairs.T
    into = np.zeros(arc.shape, np.float32)  # child x parent
    into[b, a], into[a, b] = np.maximum(added, 0), np.maximum(-added, 0)
    touching = arc | arc.T | np.eye(len(arc), dtype=np.bool_)
    undirected = arc[a, b] & arc[b, a]
    a, b = pairs[undirected].T
    pushes = [np.minimum((into[y] * ~touching[z]).max(axis=1), _MOST_PASSED_ON) for y, z in ((a, b), (b, a))]
    implied = np.zeros(len(pairs))
    implied[undirected] = _PASSED_ON * (pushes[0] - pushes[1])
    return implied


def _without_cycles(size: int, pairs: Ints, odds: Floats) -> Floats:
    """`odds`, with an arrow that would close a cycle of surer ones left as good as undecided."""
    odds, reaches = odds.copy(), np.eye(size, dtype=np.bool_)
    for pair in np.argsort(-np.abs(odds), kind="stable"):
        cause, effect = pairs[pair] if odds[pair] >= 0 else pairs[pair, ::-1]
        if reaches[effect, cause]:
            odds[pair] = -1e-9 if odds[pair] >= 0 else 1e-9
        else:
            reaches[reaches[:, cause]] |= reaches[effect]
    return odds
