"""Everything that one linear discovery is given."""

from typing import NamedTuple

from edgemark.data.dataset import Dataset
from edgemark.data.sample import Sample
from edgemark.discovery.settings import Settings
from edgemark.graph.knowledge import Constraints
from edgemark.numerics.arrays import Bools


class Task(NamedTuple):
    """Arrays follow the order of the sample's names."""

    data: Dataset
    sample: Sample
    omissions: list[str]  # notes on what the sample leaves out
    constraints: Constraints
    is_exogenous: Bools
    skeleton: Bools | None
    settings: Settings
    jobs: int | None

    @property
    def most_required(self) -> int:
        """The most parents that knowledge gives any one variable."""
        required = self.constraints.required
        return int(required.sum(axis=0).max()) if required.any() else 0
