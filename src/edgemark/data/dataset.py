"""The form in which every method receives its data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from edgemark.numerics.arrays import Floats

Kind = Literal["continuous", "discrete", "categorical"]


@dataclass(frozen=True, eq=False)
class Subject:
    """One subject's runs, each rows x the data set's variables, with NaN where a value is missing.

    Time never continues from one run to the next. A categorical column holds indices into its levels.
    """

    name: str
    runs: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Named variables, measured on one or more subjects.

    `time` says whether rows are consecutive in time; `None` leaves it to be inferred.
    `files` gives the SHA-256 of each file that was read.
    """

    names: tuple[str, ...]
    kinds: Mapping[str, Kind]
    subjects: tuple[Subject, ...]
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    time: bool | None = None
    notes: tuple[str, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
