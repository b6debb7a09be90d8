"""The published rules that direct the edges of a skeleton.

A rule takes a sample, a symmetric skeleton and a number of workers. In its answer `[a, b]` claims
a -> b. Both ways is a 2-cycle, and neither leaves the edge undirected.
"""

from collections.abc import Callable

from edgemark.data.sample import Sample
from edgemark.discovery.linear.published import fask, lofs, pairwise
from edgemark.numerics.arrays import Bools

Rule = Callable[[Sample, Bools, int | None], Bools]

RULES: dict[str, Rule] = {
    "r1": lofs.r1,
    "r2": lofs.r2,
    "r3": lofs.r3,
    "r4": lofs.r4,
    "skew": pairwise.skew,
    "rskew": pairwise.rskew,
    "tanh": pairwise.tanh,
    "patel": pairwise.patel,
    "fask": fask.fask,
}
