"""The default for data of any skew: the equivalence class, with what non-Gaussian noise adds to it."""

import numpy as np
from scipy.special import expit

from edgemark.discovery.linear.dependence import Dependence
from edgemark.discovery.linear.directions import Directions
from edgemark.graph.paths import find_cycle
from edgemark.numerics.arrays import Bools, Floats, Ints

_MOST_PASSES = 12
_SUREST = 0.999
# An arrow x -> y passes on this share of its log odds to y - z, which would otherwise make a new collider.
_PASSED_ON, _MOST_PASSED_ON = 0.9, 4.0


def generic_directions(
    dependence: Dependence, arc: Bools, class_odds: Floats, free: Bools, certainty: float, keeps_class: bool
) -> Directions:
    """Add to the class `arc` the arrows that reach `certainty`, and withdraw those that the noise refutes.

    `class_odds` are the Gaussian log odds of a -> b. Only `free` pairs may change. Unless it
    `keeps_class`, the class's arrows must reach `certainty` too.
    """
    pairs = dependence.pairs
    a, b = pairs.T
    in_class = arc[a, b].astype(np.float64) - arc[b, a]
    way, odds = in_class, class_odds
    for _ in range(_MOST_PASSES):
        arrows = np.zeros(arc.shape, np.bool_)
        arrows[a, b], arrows[b, a] = way > 0, way < 0
        implied = _implied(arc, pairs, np.where(in_class == 0, np.abs(way) * odds, 0))
        odds = np.where(free, class_odds + implied + dependence.odds(arrows), np.copysign(np.inf, in_class))
        before, way = way, drawn(odds, in_class * keeps_class, certainty)
        if find_cycle(np.where(way[:, None] > 0, pairs, pairs[:, ::-1])[way != 0].tolist()):
            odds = _without_cycles(len(arc), pairs, odds)
            way = drawn(odds, in_class * keeps_class, certainty)
        if (before == way).all():
            break
    return directed(pairs, way, odds)


def drawn(odds: Floats, kept: Floats, certainty: float) -> Floats:
    """1 for a -> b, -1 for b -> a, 0 for neither. An arrow in `kept` needs only the odds on its side."""
    is_drawn = (np.minimum(expit(np.abs(odds)), _SUREST) >= certainty) | (kept * odds > 0)
    return np.where(odds >= 0, 1.0, -1.0) * is_drawn


def directed(pairs: Ints, way: Floats, odds: Floats) -> Directions:
    probability = np.clip(expit(odds), 1 - _SUREST, _SUREST)
    return Directions(pairs, way > 0, way < 0, probability, np.zeros(len(pairs)))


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
