"""The data that the contract is stated on, and ways to read a result."""

import numpy as np
import pandas as pd

BASE_PAIRS = {frozenset("ac"), frozenset("bc"), frozenset("cd")}


def noise(rows, columns, seed=0, skewed=False):
    """Independent columns of unit variance. `columns` is their names or their number."""
    names = [f"v{i:03}" for i in range(columns)] if isinstance(columns, int) else list(columns)
    rng, shape = np.random.default_rng([seed, len(names)]), (rows, len(names))
    return pd.DataFrame(rng.exponential(size=shape) - 1 if skewed else rng.normal(size=shape), columns=names)


def base(seed=0, rows=500, skewed=False):
    """a -> c <- b, c -> d, with unit weights and noise."""
    data = noise(rows, "abcd", seed, skewed)
    data["c"] += data["a"] + data["b"]
    data["d"] += data["c"]
    return data


def study(subjects=4, skewed=False):
    return [base(seed, skewed=skewed) for seed in range(subjects)]


def chain():
    """x -> y -> z."""
    return noise(500, "xyz").cumsum(axis=1)


def pairs(findings):
    return {frozenset((source, target)) for source, _, target in findings}


def mentioning(findings, name):
    return {finding for finding in findings if name in finding}


def noted(result, *words):
    """Whether one note holds all the words."""
    return any(all(word in note for word in words) for note in result.notes)


def assert_same(method, result, expected):
    """The same findings, with the same evidence but for rounding."""
    assert method.findings(result) == method.findings(expected)
    pd.testing.assert_frame_equal(method.table(result), method.table(expected), rtol=1e-5, atol=1e-7)


def written(folder, name, frame, **options):
    frame.to_csv(folder / name, index=False, **options)
    return folder / name
