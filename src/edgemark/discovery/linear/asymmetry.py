"""The trace that positively skewed activity leaves in a pair: E[g(x) y - x g(y)], as in RSkew.

For x -> y with correlation r, its mean is a factor, shared by the edges of a study, times r (1 - r).
"""

from typing import NamedTuple

import numpy as np

from edgemark.data.sample import Sample
from edgemark.discovery.linear.pairs import residuals
from edgemark.discovery.linear.published.pairwise import row_blocks, skew_contrast
from edgemark.numerics.arrays import Bools, Floats, Ints
from edgemark.numerics.parallel import parallel_map

# The mean and slope of the contrast of a Gaussian variable. Taking them off leaves the asymmetry of
# standardised variables as it was, and makes the spread of its terms a standard error.
_GAUSSIAN_MEAN, _GAUSSIAN_SLOPE = 0.18728, 0.27799
# Standardising fixes part of that spread. By correlation, the share that is left, from Gaussian integrals.
_SHARE_OF_SPREAD = (
    (-1, -0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 0.9, 1),
    (0.706, 0.76, 0.826, 0.9, 0.968, 1, 0.956, 0.821, 0.633, 0.44, 0.355, 0.287),
)
_PAIRS_PER_TASK = 16


class Asymmetry(NamedTuple):
    """Arrays of one shape, with an entry for each pair."""

    correlation: Floats
    value: Floats
    error: Floats

    @property
    def z(self) -> Floats:
        """Positive in favour of the first variable as the cause."""
        return np.sign(self.correlation) * self.value / self.error

    @property
    def shape(self) -> Floats:
        """The size of `value` for a one-way edge, over the study's factor."""
        return np.abs(self.correlation * (1 - self.correlation))

    def of(self, pairs: Ints) -> "Asymmetry":
        """From matrices over all pairs, the entries of these."""
        return Asymmetry(*(matrix[pairs[:, 0], pairs[:, 1]] for matrix in self))


def plain_asymmetry(sample: Sample, inflation: float) -> Asymmetry:
    """Of all pairs, as matrices. `inflation` is the number of rows per independent row."""
    sums, squares = np.zeros((2, *sample.pooled.shape))
    for subject, values in row_blocks(sample):
        contrast = _curved_part(values) * sample.present[subject, :, None]
        sums += contrast @ values.T
        both = contrast * values
        squares += np.square(contrast) @ np.square(values).T - both @ both.T
    rows = sample.shared_rows
    value = (sums - sums.T) / rows
    return _from_moments(sample.pooled, value, (squares + squares.T) / rows, rows / inflation)


def partial_asymmetry(
    sample: Sample, inflation: float, pairs: Ints, given: Bools, jobs: int | None
) -> Asymmetry:
    """Of each pair, with the variables in its row of `given` regressed out."""
    starts = range(0, len(pairs), _PAIRS_PER_TASK)
    tasks = [(sample, pairs[i : i + _PAIRS_PER_TASK], given[i : i + _PAIRS_PER_TASK]) for i in starts]
    seconds = 2e-8 * sample.bounds[-1] * len(pairs)
    parts = parallel_map(_moments, tasks, jobs=jobs, seconds=seconds, label="Directions")
    correlation, mean, square, rows = np.concatenate([np.empty((0, 4)), *parts]).T
    return _from_moments(correlation, mean, square, rows / inflation)


def _moments(sample: Sample, pairs: Ints, given: Bools) -> Floats:
    """For each pair: its correlation, the mean and mean square of its terms, and its rows."""
    moments = np.tile([0.0, 0.0, 1.0, 1.0], (len(pairs), 1))
    for row, (x, y), others in zip(moments, pairs, given, strict=True):
        pair, correlation = residuals(sample, x, y, others)
        if rows := len(correlation):
            contrast = _curved_part(pair)
            terms = contrast[0] * pair[1] - contrast[1] * pair[0]
            row[:] = correlation.sum() / rows, terms.sum() / rows, terms @ terms / rows, rows
    return moments


def _from_moments(correlation: Floats, mean: Floats, square: Floats, independent_rows: Floats) -> Asymmetry:
    """The error is from the terms' own spread, so that spikes widen it."""
    spread = np.sqrt(np.maximum(square - mean**2, 1e-12)) * np.interp(correlation, *_SHARE_OF_SPREAD)
    return Asymmetry(correlation, mean, spread / np.sqrt(independent_rows))


def _curved_part(values: Floats) -> Floats:
    contrast = skew_contrast(values)
    contrast -= _GAUSSIAN_MEAN + _GAUSSIAN_SLOPE * values
    return contrast
