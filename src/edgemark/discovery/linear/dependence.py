"""Evidence from non-Gaussian noise: a cause is independent of its effect's residual, not the reverse."""

import math

import numpy as np
from scipy.special import chdtri

from edgemark.data.sample import Sample
from edgemark.discovery.linear.pairs import parents_of_ends, residuals
from edgemark.numerics.arrays import Bools, Floats, Ints
from edgemark.numerics.compiled import kernel
from edgemark.numerics.parallel import parallel_map

# Line with even and odd, both ways, and even with even, which catches noise whose size depends on the cause.
_TERMS = ((1, 1, 2, 3, 2), (2, 3, 1, 1, 2))
# Above this in both directions, neither fits: the edge is nonlinear, or has a common cause.
_MISFIT = float(chdtri(len(_TERMS[0]), 0.001))
_WEIGHT, _DOUBT = 0.35, 6.0
_MOST_ODDS = 7.0
_PAIRS_PER_TASK = 32


class Dependence:
    """For each pair, how dependent cause and residual would be in either direction."""

    def __init__(self, sample: Sample, inflation: float, pairs: Ints, jobs: int | None) -> None:
        self.sample, self.inflation, self.pairs, self.jobs = sample, inflation, pairs, jobs
        self.given = np.ones((len(pairs), len(sample.names)), np.bool_)
        self.statistics = np.zeros((len(pairs), 2))

    def odds(self, arrows: Bools) -> Floats:
        """The log odds of a -> b, with both ends' other parents in `arrows` regressed out."""
        before, self.given = self.given, parents_of_ends(arrows, self.pairs)
        self.given[np.arange(len(self.pairs))[:, None], self.pairs] = False
        changed = np.flatnonzero((before != self.given).any(axis=1))
        parts = [changed[i : i + _PAIRS_PER_TASK] for i in range(0, len(changed), _PAIRS_PER_TASK)]
        tasks = [(self.sample, self.pairs[part], self.given[part]) for part in parts]
        seconds = 1e-8 * self.sample.bounds[-1] * len(changed)
        measured = parallel_map(_measure, tasks, jobs=self.jobs, seconds=seconds, label="Directions")
        for part, statistics in zip(parts, measured, strict=True):
            self.statistics[part] = statistics / self.inflation
        gap = self.statistics[:, 1] - self.statistics[:, 0]
        # A small gap is mostly the noise of fitting five terms.
        odds = np.clip(_WEIGHT * gap * np.abs(gap) / (np.abs(gap) + _DOUBT), -_MOST_ODDS, _MOST_ODDS)
        return np.where(self.misfit, 1e-3 * odds, odds)

    @property
    def misfit(self) -> Bools:
        return self.statistics.min(axis=1) > _MISFIT


def _measure(sample: Sample, pairs: Ints, given: Bools) -> Floats:
    """Pair x direction: chi-squared on five terms if the cause is independent of the effect's residual.

    Each term is the squared correlation of a function of one with a function of the other.
    """
    sums, slopes = np.zeros((len(pairs), 2, 8, 8)), np.zeros((len(pairs), 2, 4))
    for of_pair, slope, (x, y), others in zip(sums, slopes, pairs, given, strict=True):
        pair, correlation = residuals(sample, x, y, others)
        terms = np.empty((8, len(correlation)))
        for cause in (0, 1):
            _fill_terms(pair[cause], pair[1 - cause], correlation, terms, slope[cause])
            np.matmul(terms, terms.T, out=of_pair[cause])
    rows = sums[..., 0, 0]
    moments = sums / np.maximum(rows, 1)[..., None, None] + 1e-9 * np.eye(8)
    # Made orthonormal in the order 1, line, even, odd, so that no term repeats another.
    of_cause, of_residual = np.linalg.inv(np.linalg.cholesky([moments[..., :4, :4], moments[..., 4:, 4:]]))
    cross = of_cause @ moments[..., :4, 4:] @ of_residual.mT
    # Standardised in a subject of n rows, the squares of independent Gaussians correlate by -1 / n.
    cross[..., 2, 2] += len(sample.lengths) / sample.bounds[-1]
    # Error in the fitted coefficient moves the cause's correlation with each curve by the curve's mean slope.
    moved = (of_residual @ slopes[..., None])[..., 2:, 0] / np.maximum(rows, 1)[..., None]
    by_fitting = np.vecdot(moved, cross[..., 1, 2:]) ** 2 / (1 + np.vecdot(moved, moved))
    return rows * ((cross[..., *_TERMS] ** 2).sum(axis=-1) - by_fitting)


@kernel
def _fill_terms(cause: Floats, effect: Floats, correlation: Floats, terms: Floats, slopes: Floats) -> None:
    """Of the cause, then of the residual: 1, itself, and an even and an odd function with mild tails.

    `slopes` sums the derivatives of the residual's four.
    """
    for row in range(len(cause)):
        r = correlation[row]
        terms[1, row] = cause[row]
        terms[5, row] = (effect[row] - r * cause[row]) / math.sqrt(max(1 - r * r, 1e-12))
    for block in (0, 4):
        for row in range(len(cause)):
            root = math.sqrt(1 + terms[block + 1, row] ** 2)
            terms[block, row] = 1.0
            terms[block + 2, row] = root
            terms[block + 3, row] = terms[block + 1, row] / root
    for row in range(len(cause)):
        slopes[1] += 1
        slopes[2] += terms[7, row]
        slopes[3] += (1 - terms[7, row] ** 2) / terms[6, row]
