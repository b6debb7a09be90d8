"""How far from Gaussian the residuals of a regression are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from edgemark.data.sample import Sample
from edgemark.numerics.arrays import Floats
from edgemark.numerics.parallel import parallel_map

_RIDGE = 1e-10  # a short subject's parents may be collinear
_SECONDS_A_VALUE = 6e-8
_VALUES_A_TASK = 1_000_000


class Regression(NamedTuple):
    """`target` on `parents`, within each of `subjects`. One that lacks a parent uses the others."""

    target: int
    parents: tuple[int, ...]
    subjects: tuple[int, ...]


def anderson_darling(values: Floats) -> float:
    """The statistic A^2 against the normal distribution of the same mean and variance."""
    count = len(values)
    z = np.sort(values)
    if z[0] == z[-1]:
        return 0.0
    z -= z.sum() / count
    z *= np.sqrt((count - 1) / (z @ z))
    # The far tail is exact from its logarithm, and the near one follows from it with no cancellation.
    far = log_ndtr(-np.abs(z))
    near = np.log1p(-np.exp(far))
    far_weights = np.arange(1.0, 2 * count, 2)
    middle = z.searchsorted(0)
    far_weights[middle:] = 2 * count - far_weights[middle:]
    return float(-count - 2 * near.sum() - far_weights @ (far - near) / count)


def non_gaussianities(
    sample: Sample, regressions: Iterable[Regression], jobs: int | None
) -> dict[Regression, float]:
    """A^2 of each distinct regression's residuals, pooled over its subjects."""
    distinct = list(dict.fromkeys(regressions))
    rows = sample.values.shape[1]
    size = max(1, _VALUES_A_TASK // rows)
    tasks = [(sample, distinct[first : first + size]) for first in range(0, len(distinct), size)]
    seconds = _SECONDS_A_VALUE * rows * len(distinct)
    scores = parallel_map(_scores, tasks, jobs=jobs, seconds=seconds, label="Scoring residuals")
    return dict(zip(distinct, (score for task in scores for score in task), strict=True))


def _scores(sample: Sample, regressions: Sequence[Regression]) -> list[float]:
    return [anderson_darling(_residuals(sample, regression)) for regression in regressions]


def _residuals(sample: Sample, regression: Regression) -> Floats:
    target, parents, subjects = regression
    residuals = sample.values[target]
    if parents:
        with_parents = sample.correlations[:, np.array([target, *parents])[:, None], parents]
        among = with_parents[:, 1:] + _RIDGE * np.eye(len(parents))
        slopes = np.linalg.solve(among, with_parents[:, 0, :, None])[..., 0]
        for parent, slope in zip(parents, slopes.T, strict=True):
            residuals = residuals - slope.repeat(sample.lengths) * sample.values[parent]
    if len(subjects) == len(sample.lengths):
        return residuals
    return residuals[np.isin(np.arange(len(sample.lengths)), subjects).repeat(sample.lengths)]
