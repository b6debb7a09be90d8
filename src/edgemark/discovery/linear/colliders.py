"""How far the Gaussian score supports each arrow of an equivalence class."""

import math

import numpy as np
from scipy.special import chdtri

from edgemark.discovery.linear.pairs import partials
from edgemark.discovery.linear.prices import default_level
from edgemark.discovery.linear.score import TIE, Fit
from edgemark.numerics.arrays import Bools, Floats, Ints

# An arrow's log odds per square root of its support, fitted on simulated tables and BOLD series.
_IN_A_TABLE = 0.6
# Series sampled more slowly than their effects act only approximate the model. Their unshielded colliders
# hold up; arrows that merely follow from others do less well, and worst in triangles.
_IN_A_COLLIDER, _IN_A_TRIANGLE, _ELSEWHERE = 0.5, 0.12, 0.3
# The support of an arrow that knowledge gives.
_KNOWN = 1e3
_ROWS_AT_FULL_COST = 500


def collider_odds(fit: Fit, arc: Bools, dag: Bools, pairs: Ints, allowed: Bools, in_time: bool) -> Floats:
    """The log odds of a -> b for each pair: 0 where the class `arc`, with member `dag`, has no arrow."""
    a, b = pairs.T
    way = arc[a, b].astype(np.float64) - arc[b, a]
    arrows = np.where(way[:, None] > 0, pairs, pairs[:, ::-1])[way != 0]
    support = np.maximum(_support(fit, dag, arrows, allowed), TIE)
    odds = np.zeros(len(pairs))
    odds[way != 0] = np.sqrt(support) * (_series_weights(dag, arrows) if in_time else _IN_A_TABLE)
    return way * odds


def _series_weights(dag: Bools, arrows: Ints) -> Floats:
    x, y = arrows.T
    adjacent = dag | dag.T
    in_collider = np.count_nonzero(dag.T[y] & ~adjacent[x], axis=1) > 1
    in_triangle = (adjacent[x] & adjacent[y]).any(axis=1)
    return np.select([in_collider, in_triangle], [_IN_A_COLLIDER, _IN_A_TRIANGLE], _ELSEWHERE)


def _support(fit: Fit, dag: Bools, arrows: Ints, allowed: Bools) -> Floats:
    """The least rise in loss among three ways of turning each arrow x -> y round.

    Turn it alone; or first give both ends the same parents, at the default cost of each; or, where only
    x has parents of its own, turn those too.
    """
    x, y = arrows.T
    of_x, of_y = dag.T[x], dag.T[y]
    into_x, into_y = (
        partials(fit.correlations, fit.present, arrows, given).correlation for given in (of_x, of_y)
    )
    alone = np.nan_to_num(np.log((1 - into_x**2) / (1 - into_y**2))) @ fit.rows
    only_x = of_x & ~of_y
    only_y = np.count_nonzero(of_y & ~of_x, axis=1) - 1
    cost = chdtri(len(fit.rows), default_level(fit)) - len(fit.rows)
    # An edge that would do that is one that the search missed, which is the rarer the more rows there are.
    cost *= math.sqrt(fit.rows.sum() / _ROWS_AT_FULL_COST)
    # Where turning alone would gain, the search did not only because it would close a cycle.
    found = np.minimum(np.where(alone < 0, np.inf, alone), cost * (np.count_nonzero(only_x, axis=1) + only_y))
    found[~allowed[y, x]] = _KNOWN

    arrow, above = np.nonzero(only_x & (only_y == 0)[:, None])
    number = np.full(dag.shape, -1, np.int32)
    number[x, y] = np.arange(len(arrows))
    holder = number[above, x[arrow]]
    arrow, holder = arrow[holder >= 0], holder[holder >= 0]
    while len(arrow):
        held = np.full(len(arrows), np.inf)
        held[arrow] = 0
        np.maximum.at(held, arrow, found[holder])
        if (found <= held).all():
            break
        found = np.minimum(found, held)
    return found
