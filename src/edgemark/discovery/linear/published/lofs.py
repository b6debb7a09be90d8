"""The LOFS rules (Ramsey, Hanson and Glymour 2011, and its sequels).

The residual of a right regression is one source, so it is less Gaussian than a mixture of several.
A^2 grows with the number of rows, so scores that are compared always come from the same subjects.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from edgemark.data.sample import Sample
from edgemark.discovery.linear.published.non_gaussianity import (
    Regression,
    anderson_darling,
    non_gaussianities,
)
from edgemark.discovery.linear.published.skeleton import edges_of, observed, refuse_hubs
from edgemark.numerics.arrays import Bools, Floats
from edgemark.numerics.parallel import parallel_map

_GREATEST_WEIGHT = 1.0
_SECONDS_A_WEIGHT_AND_ROW = 2.5e-6


def r1(sample: Sample, skeleton: Bools, jobs: int | None) -> Bools:
    """Each variable's parents are the subset of its neighbours that leaves it least Gaussian."""
    skeleton = observed(sample, skeleton)
    refuse_hubs(sample, skeleton, "r1")
    choices = []
    for node in np.flatnonzero(skeleton.any(axis=1)).tolist():
        subjects = _subjects_having(sample, node)
        neighbours = np.flatnonzero(skeleton[node]).tolist()
        choices.append([Regression(node, parents, subjects) for parents in _subsets(neighbours)])
    scores = non_gaussianities(sample, (each for choice in choices for each in choice), jobs)
    claims = np.zeros_like(skeleton)
    for choice in choices:
        best = max(choice, key=scores.__getitem__)
        claims[list(best.parents), best.target] = True
    return claims


def r2(sample: Sample, skeleton: Bools, jobs: int | None) -> Bools:
    """The direction with the best score over all subsets of both ends' other neighbours (strong form)."""
    skeleton = observed(sample, skeleton)
    refuse_hubs(sample, skeleton, "r2")
    scores = _scores_of_ends(sample, skeleton, skeleton, jobs)
    support = np.full(skeleton.shape, -np.inf)
    for cause, effect in scores:
        support[cause, effect] = _best_proposal(scores[cause, effect], scores[effect, cause])
    return support > support.T


def r3(sample: Sample, skeleton: Bools, jobs: int | None) -> Bools:
    """x -> y if x and the residual of y are less Gaussian than y and the residual of x."""
    scores = _scores_of_ends(sample, observed(sample, skeleton), np.zeros_like(skeleton), jobs)
    support = np.zeros(skeleton.shape)
    for cause, effect in scores:
        support[cause, effect] = scores[cause, effect][0, 0] + scores[effect, cause][0, 1]
    return support > support.T


def r4(sample: Sample, skeleton: Bools, jobs: int | None) -> Bools:
    """Unmix each variable from its neighbours. Of an edge's two weights, the larger is the arrow.

    Subjects are unmixed together: weights fitted to one short recording are mostly noise.
    """
    skeleton = observed(sample, skeleton)
    # The search takes the weights in turn, so their order must not be that of the columns.
    tasks = [
        (sample, node, sorted(np.flatnonzero(skeleton[node]).tolist(), key=sample.names.__getitem__))
        for node in np.flatnonzero(skeleton.any(axis=1)).tolist()
    ]
    seconds = _SECONDS_A_WEIGHT_AND_ROW * skeleton.sum() * sample.values.shape[1]
    fitted = parallel_map(_unmixing_weights, tasks, jobs=jobs, seconds=seconds, label="Unmixing")
    sizes = np.zeros(skeleton.shape)
    for (_, node, neighbours), weights in zip(tasks, fitted, strict=True):
        sizes[neighbours, node] = np.abs(weights)
    return sizes > sizes.T


def _subsets(items: list[int]) -> Iterator[tuple[int, ...]]:
    """Smallest first, so that a tie goes to the fewest parents."""
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def _subjects_having(sample: Sample, *variables: int) -> tuple[int, ...]:
    return tuple(np.flatnonzero(sample.having(list(variables))).tolist())


def _scores_of_ends(
    sample: Sample, skeleton: Bools, conditioning: Bools, jobs: int | None
) -> dict[tuple[int, int], Floats]:
    """For each end x of each edge x - y, a row for each subset A of x's other `conditioning` variables.

    The row holds the scores of x given A, and of x given A and y.
    """
    ends = {}
    for x, y in edges_of(skeleton):
        subjects = _subjects_having(sample, x, y)
        for end, other in (x, y), (y, x):
            rest = [node for node in np.flatnonzero(conditioning[end]).tolist() if node != other]
            ends[end, other] = [
                Regression(end, parents, subjects)
                for subset in _subsets(rest)
                for parents in (subset, tuple(sorted((*subset, other))))
            ]
    scores = non_gaussianities(sample, (each for end in ends.values() for each in end), jobs)
    return {pair: np.reshape([scores[each] for each in end], (-1, 2)) for pair, end in ends.items()}


def _best_proposal(cause: Floats, effect: Floats) -> float:
    """The best total among the subsets under which the cause scores best alone, and the effect given it."""
    cause_alone, cause_given = cause[cause[:, 0] >= cause[:, 1]].T[:, :, None]
    effect_alone, effect_given = effect[effect[:, 1] >= effect[:, 0]].T
    proposed = (effect_given >= cause_given) & (cause_alone >= effect_alone)
    return float(np.max(cause_alone + effect_given, where=proposed, initial=-np.inf))


def _unmixing_weights(sample: Sample, node: int, neighbours: list[int]) -> Floats:
    """The weights w that make node + w . neighbours least Gaussian."""
    from scipy.optimize import minimize

    values = sample.values[[node, *neighbours]].compress(sample.having([node]).repeat(sample.lengths), axis=1)
    return minimize(
        lambda weights: -anderson_darling(values[0] + weights @ values[1:]),
        np.zeros(len(neighbours)),
        method="Powell",
        bounds=[(-_GREATEST_WEIGHT, _GREATEST_WEIGHT)] * len(neighbours),
        options={"xtol": 1e-2, "ftol": 1e-3},
    ).x
