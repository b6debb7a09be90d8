"""Whether the data reject the graph that was found."""

import numpy as np
from scipy.special import chdtrc

from edgemark.discovery.linear.directions import adjacent_pairs
from edgemark.discovery.linear.pairs import parents_of_ends, partials
from edgemark.discovery.linear.score import Fit
from edgemark.numerics.arrays import Bools

# Pairs and significance level: a glance, and a closer look if that gives cause.
_LOOKS = ((100, 0.2), (1500, 0.001))


def misfit(fit: Fit, dag: Bools, allowed: Bools) -> float:
    """Unjoined pairs' squared partial correlations over what chance gives; 1 unless significantly more.

    Given both ends' parents they should be zero. Hidden causes, feedback, curved effects and measurement
    noise leave many that are each too weak for an edge.
    """
    unjoined = adjacent_pairs(allowed & ~(dag | dag.T))
    for count, level in _LOOKS:
        pairs = unjoined[:: max(len(unjoined) // max(count, len(dag)), 1)]
        given = parents_of_ends(dag, pairs)
        correlation = partials(fit.correlations, fit.present, pairs, given).correlation
        spare_rows = np.maximum(fit.rows - given.sum(axis=1)[:, None] - 3, 0)
        squares = (np.arctanh(correlation) ** 2 * spare_rows)[~np.isnan(correlation)]
        if not len(squares) or chdtrc(len(squares), squares.sum()) > level:
            return 1.0
    return float(squares.mean())
