"""Whether the data reject the graph that was found."""

import numpy as np
from scipy.special import chdtrc

from edgemark.discovery.linear.directions import adjacent_pairs
from edgemark.discovery.linear.pairs import parents_of_ends, partials
from edgemark.discovery.linear.score import Fit
from edgemark.numerics.arrays import Bools

_LEVEL = 0.001
_PAIRS_AT_LEAST = 150


def misfit(fit: Fit, dag: Bools, allowed: Bools) -> float:
    """Unjoined pairs' squared partial correlations over what chance gives; 1 unless significantly more.

    Given both ends' parents they should be zero. Hidden causes, feedback, curved effects and measurement
    noise leave many that are each too weak for an edge.
    """
    pairs = adjacent_pairs(allowed & ~(dag | dag.T))
    pairs = pairs[:: max(len(pairs) // max(_PAIRS_AT_LEAST, len(dag)), 1)]
    given = parents_of_ends(dag, pairs)
    correlation = partials(fit.correlations, fit.present, pairs, given).correlation
    spare_rows = np.maximum(fit.rows - given.sum(axis=1)[:, None] - 3, 0)
    squares = (np.arctanh(correlation) ** 2 * spare_rows)[~np.isnan(correlation)]
    return float(squares.mean()) if len(squares) and chdtrc(len(squares), squares.sum()) < _LEVEL else 1.0
