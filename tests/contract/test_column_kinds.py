import numpy as np
import pandas as pd
import pytest

import edgemark as em
from tests.contract.cases import assert_same, base, mentioning, noted, written
from tests.contract.methods import each_method

BOOKKEEPING = {
    "id": [f"P{number:04}" for number in np.random.default_rng(0).permutation(500)],
    "visit": pd.date_range("2020-01-01", periods=500).strftime("%Y-%m-%d"),
    "frame": np.arange(500),
}


def mixed():
    rng = np.random.default_rng(1)
    return base().assign(
        sex=rng.choice(["female", "male"], 500), smoker=rng.random(500) < 0.3, rating=rng.integers(1, 6, 500)
    )


@each_method()
def test_inferred_kinds_are_shown(method, tmp_path):
    data = em.read(written(tmp_path, "data.csv", mixed()))
    others = {"sex": "categorical", "smoker": "categorical", "rating": "discrete"}
    assert data.kinds == dict.fromkeys("abcd", "continuous") | others
    result = method(data)
    assert all(noted(result, f'"{name}"', kind) for name, kind in others.items())


@each_method()
def test_kinds_can_be_overridden(method):
    result = method(em.read(mixed(), kinds={"rating": "continuous", "d": "ignore"}))
    assert not noted(result, '"rating"', "discrete")
    assert not mentioning(method.findings(result), "d")


@each_method()
@pytest.mark.parametrize("name", BOOKKEEPING)
def test_identifiers_dates_and_counters_are_set_aside_with_a_note(method, name, tmp_path):
    result = method(written(tmp_path, "data.csv", base().assign(**{name: BOOKKEEPING[name]})))
    assert method.findings(result) == method.found(base())
    assert noted(result, "Set aside", f'"{name}"')


@each_method()
def test_a_bad_cell_is_named_and_its_remedy_works(method, tmp_path):
    data = base().astype({"c": object})
    data.loc[39, "c"] = "<0.01"
    file = written(tmp_path, "data.csv", data)
    with pytest.raises(em.InputError, match=r'data.csv, line 41, column "c".*missing="<0.01"'):
        method(file)
    assert_same(method, method(em.read(file, missing="<0.01")), method(base().mask(data == "<0.01")))
