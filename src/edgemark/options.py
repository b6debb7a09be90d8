"""Checks of the options of public functions."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from edgemark.errors import InputError, listed


def check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: expected a whole number, {least} or more, found {value!r}.")


def check_number(name: str, value: object, least: float, most: float = math.inf) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (math.isfinite(number) and least <= number <= most):
        span = f", {least} or more" if most == math.inf else f" from {least} to {most}"
        raise InputError(f"{name}: expected a number{span}, found {value!r}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}: expected one of {listed(choices, len(choices))}, found {value!r}.")


def generator(rng: int | np.random.Generator) -> np.random.Generator:
    if not isinstance(rng, np.random.Generator):
        check_count("rng", rng, 0)
    return np.random.default_rng(rng)


def seed_of(rng: int | np.random.Generator) -> int:
    """A number that a result can record, and that repeats it."""
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**53))
    check_count("rng", rng, 0)
    return int(rng)
