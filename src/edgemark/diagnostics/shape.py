"""How far from Gaussian each of some standardised series is."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from edgemark.numerics.arrays import Floats

_FALSE_ALARM = 0.01


class Shape(NamedTuple):
    """One entry for each series."""

    skew: Floats
    skew_z: Floats
    kurtosis_z: Floats

    @property
    def is_gaussian(self) -> bool:
        """Whether neither the oddest series nor all of them together stand out."""
        each, count = self.skew_z**2 + self.kurtosis_z**2, len(self.skew)
        return bool(
            each.max() < chdtri(2, _FALSE_ALARM / 2 / count)
            and each.sum() < chdtri(2 * count, _FALSE_ALARM / 2)
        )


def shape_of(skew: Floats, kurtosis: Floats, independent_rows: Floats) -> Shape:
    """From each series' third and fourth moment."""
    # The cube root, as in Anscombe and Glynn, takes the long right tail off a sample kurtosis.
    tamed = 4 * (1 - np.cbrt(1 / np.maximum(1 + 0.75 * (kurtosis - 3), 0.1)))
    return Shape(skew, skew * np.sqrt(independent_rows / 6), tamed * np.sqrt(independent_rows / 24))
