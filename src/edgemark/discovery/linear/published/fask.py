"""FASK (Sanchez-Romero et al. 2019): how a pair's correlation changes where one of them is positive."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from edgemark.data.sample import Sample
from edgemark.discovery.linear.published.pairwise import row_blocks
from edgemark.discovery.linear.published.skeleton import edges_of, observed, refuse_hubs
from edgemark.numerics.arrays import Bools, Floats, Ints
from edgemark.numerics.parallel import parallel_map

_EXTRA_PAIR_GAP = 0.3
_TWO_CYCLE_CUTOFF = -ndtri(1e-5 / 2)
_FEWEST_ROWS = 4  # Fisher's transform has variance 1 / (rows - 3)
_TINY = 1e-12
_SUBSETS_AT_ONCE = 1024
_SECONDS_A_ROW = 5e-8


def fask(sample: Sample, skeleton: Bools, jobs: int | None) -> Bools:
    """Each edge is a 2-cycle if it passes the test for one, and otherwise points by the left-right rule."""
    skeleton = observed(sample, skeleton)
    refuse_hubs(sample, skeleton, "fask")
    edges = edges_of(skeleton)
    seconds = _SECONDS_A_ROW * len(edges) * sample.values.shape[1]
    tasks = [(sample, skeleton, x, y) for x, y in edges]
    answers = parallel_map(_claims, tasks, jobs=jobs, seconds=seconds, label="Orienting edges")
    claims = np.zeros_like(skeleton)
    for (x, y), answer in zip(edges, answers, strict=True):
        claims[x, y], claims[y, x] = answer
    return claims


def extra_pairs(sample: Sample) -> Bools:
    """Pairs with |corr(x, y | x > 0) - corr(x, y | y > 0)| > 0.3, as when a 2-cycle's effects cancel."""
    # At [x, y], sums over the rows where x is positive and the subject has y.
    sums = np.zeros((6, len(sample.names), len(sample.names)))
    for subject, values in row_blocks(sample):
        positive, above = (values > 0).astype(np.float64), np.maximum(values, 0)
        of_x = np.array([part.sum(axis=1) for part in (positive, above, above**2)])
        sums[:3] += of_x[:, :, None] * sample.present[subject]
        sums[3:] += positive @ values.T, positive @ np.square(values).T, above @ values.T
    x, xx, y, yy, xy = sums[1:] / np.maximum(sums[0], 1)
    variances = (xx - x**2) * (yy - y**2)
    defined = (sums[0] >= _FEWEST_ROWS) & (variances > _TINY)
    correlation = (xy - x * y) / np.sqrt(np.maximum(variances, _TINY))
    return defined & defined.T & (np.abs(correlation - correlation.T) > _EXTRA_PAIR_GAP)


def _claims(sample: Sample, skeleton: Bools, x: int, y: int) -> tuple[bool, bool]:
    """Whether x -> y, and whether y -> x."""
    rows = sample.having([x, y]).repeat(sample.lengths)
    parts = [np.flatnonzero(part) for part in (rows, *(rows & (sample.values[[x, y]] > 0)))]
    others = [node for node in np.flatnonzero(skeleton[x] | skeleton[y]).tolist() if node not in (x, y)]
    # Most edges fail with nothing held fixed, which spares them the neighbours' covariances.
    if all(_is_two_cycle(sample.values[[x, y, *given]], parts) for given in ([], others)):
        return True, True
    pair = sample.values[[x, y]]
    whole, x_positive, y_positive = (_cosine(*pair.take(part, axis=1)) for part in parts)
    # Without the sign of the correlation, the rule would reverse every negative edge.
    left_right = (x_positive - y_positive) * whole
    return left_right > 0, left_right < 0


def _cosine(x: Floats, y: Floats) -> float:
    return float(x @ y) / max(float(np.sqrt((x @ x) * (y @ y))), _TINY)


def _is_two_cycle(values: Floats, parts: Sequence[Ints]) -> bool:
    """Whether the first two variables pass the test given every subset of the rest."""
    counts = np.array([len(part) for part in parts])
    if counts.min() < _FEWEST_ROWS:
        return False
    covariances = np.array([np.cov(values.take(part, axis=1)) for part in parts])
    return _every_subset_passes(covariances[None], np.sqrt(1 / (counts[0] - 3) + 1 / (counts[1:] - 3)))


def _every_subset_passes(covariances: Floats, errors: Floats) -> bool:
    """`covariances` is subset so far x part x variable x variable. Each call settles the last variable."""
    if not _passes(covariances, errors).all():
        return False
    if covariances.shape[-1] == 2:
        return True
    ignored, last = covariances[..., :-1, :-1], covariances[..., -1:, :-1]
    held_fixed = ignored - last.mT * last / np.maximum(covariances[..., -1:, -1:], _TINY)
    subsets = np.concatenate([held_fixed, ignored])
    return all(
        _every_subset_passes(subsets[first : first + _SUBSETS_AT_ONCE], errors)
        for first in range(0, len(subsets), _SUBSETS_AT_ONCE)
    )


def _passes(covariances: Floats, errors: Floats) -> Bools:
    """Both halves' correlations differ from the whole's, or they lie either side and the higher differs."""
    spread = np.sqrt(np.maximum(covariances[..., 0, 0] * covariances[..., 1, 1], _TINY))
    fisher = np.arctanh((covariances[..., 0, 1] / spread).clip(_TINY - 1, 1 - _TINY))
    t = (fisher[:, :1] - fisher[:, 1:]) / errors
    either_side = (t.max(axis=1) > 0) & (t.min(axis=1) < -_TWO_CYCLE_CUTOFF)
    return (np.abs(t) > _TWO_CYCLE_CUTOFF).all(axis=1) | either_side
