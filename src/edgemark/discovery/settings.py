"""The options of `discover` that steer the statistics."""

from dataclasses import dataclass

from edgemark.errors import InputError
from edgemark.options import check_choice, check_count, check_number

METHODS = ("auto", "linear", "ges", "images")
ORIENTATIONS = ("auto", "none", "r1", "r2", "r3", "r4", "skew", "rskew", "tanh", "patel", "fask")
SIGNALS = ("auto", "bold", "generic")


@dataclass(frozen=True)
class Settings:
    """`discover` describes each."""

    method: str
    orient: str
    hidden: bool | None
    signal: str
    certainty: float
    penalty: float | None
    no_triangles: bool
    remove_global: bool | None
    effort: int | None
    time: bool | None
    rng: int

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("orient", self.orient, ORIENTATIONS)
        check_choice("signal", self.signal, SIGNALS)
        check_number("certainty", self.certainty, 0.5, 1)
        if self.penalty is not None:
            check_number("penalty", self.penalty, 0.01)
        if self.effort is not None:
            check_count("effort", self.effort, 0)
        if self.no_triangles not in (True, False):
            raise InputError(f"no_triangles: expected True or False, found {self.no_triangles!r}.")
        if self.remove_global not in (True, False, None):
            raise InputError(f"remove_global: expected True, False or None, found {self.remove_global!r}.")
        if self.hidden not in (False, None):
            raise InputError(
                f"hidden: every method assumes that there is no hidden common cause, so {self.hidden!r} "
                "cannot be honoured. Leave it out to accept that assumption."
            )

    @property
    def is_published(self) -> bool:
        return self.method in ("ges", "images")
