"""The standardised rows that the linear methods work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edgemark.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """Every subject's rows side by side, each variable with mean 0 and variance 1 in each subject."""

    values: Floats  # variable x row; zero throughout a subject that lacks the variable
    bounds: Ints  # subject s has the rows from bounds[s] up to bounds[s + 1]
    present: Bools  # subject x variable
    follows: Bools  # whether a row was recorded straight after the one before it
    correlations: Floats  # subject x variable x variable; a lacking variable is uncorrelated with all

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def having(self, variables: Sequence[int] | Ints) -> Bools:
        """Which subjects have all of `variables`."""
        return self.present[:, variables].all(axis=1)

    def rows_of(self, variables: Sequence[int] | Ints) -> Floats:
        """The values of `variables` in the subjects that have them all."""
        subjects, values = self.having(variables), self.values[variables]
        return values if subjects.all() else values[:, np.repeat(subjects, self.lengths)]
