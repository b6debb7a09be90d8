"""What the rules read from a skeleton."""

import numpy as np

from edgemark.data.sample import Sample
from edgemark.errors import InputError
from edgemark.numerics.arrays import Bools

MOST_NEIGHBOURS = 12


def observed(sample: Sample, skeleton: Bools) -> Bools:
    """The edges whose two ends some subject has. Nothing can direct the others."""
    present = sample.present.astype(np.float64)
    return skeleton & (present.T @ present > 0)


def edges_of(skeleton: Bools) -> list[tuple[int, int]]:
    return [(x, y) for x, y in np.argwhere(np.triu(skeleton, 1)).tolist()]


def refuse_hubs(sample: Sample, skeleton: Bools, rule: str) -> None:
    """Stop a rule that tries every subset of neighbours before it starts on too many."""
    counts = skeleton.sum(axis=1)
    if (most := counts.max(initial=0)) > MOST_NEIGHBOURS:
        hub = min(sample.names[variable] for variable in np.flatnonzero(counts == most))
        raise InputError(
            f'"{hub}" has {most} neighbours. The rule "{rule}" tries every subset of them, so it takes at '
            f'most {MOST_NEIGHBOURS}. Orient with "r3" or "rskew", which have no limit.'
        )
