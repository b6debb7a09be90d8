"""What the order of the rows means for the statistics."""

from typing import NamedTuple

import numpy as np

from edgemark.data.sample import Sample
from edgemark.diagnostics.serial import autocorrelation, autocorrelations, infer_time, inflation, whitened
from edgemark.numerics.arrays import Floats

# A weaker lag-1 correlation is not worth filtering out.
_WORTH_WHITENING = 0.1


class Rows(NamedTuple):
    """A sample with its autocorrelations, lag x variable."""

    sample: Sample
    lags: Floats
    in_time: bool

    @property
    def independent(self) -> Floats:
        """How many independent rows each subject's are worth to a correlation."""
        return (self.sample.lengths - self.sample.spent) / inflation(self.lags, 2)


def independent(sample: Sample) -> Rows:
    return Rows(sample, np.empty((0, len(sample.names))), False)


def serial(sample: Sample) -> Rows:
    return Rows(sample, autocorrelations(sample), True)


def filtered(sample: Sample) -> Rows:
    """Time series with their shared lag-1 correlation taken out, which wins back independent rows."""
    lag_one = min(float(autocorrelation(sample, 1).mean()), 0.999)
    return serial(whitened(sample, max(lag_one, -0.999)) if abs(lag_one) >= _WORTH_WHITENING else sample)


def is_time(sample: Sample, said: bool | None, is_bold: bool) -> tuple[bool, list[str]]:
    """Whether rows are consecutive in time, with a note if that was inferred."""
    if said is not None:
        return bool(said), []
    verdict = infer_time(sample)
    if is_bold and not verdict.sorted_by:
        return True, []
    if verdict.is_time:
        return True, [
            f"Rows were taken for time, as neighbouring rows are correlated ({verdict.lag_one:.2f} on "
            "average). If they are not time, pass time=False."
        ]
    why = (
        f', sorted by "{verdict.sorted_by}"' if verdict.sorted_by else ": neighbouring rows are uncorrelated"
    )
    return False, [f"Rows were taken to be independent{why}."]
