import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import edgemark as em
from tests.contract.cases import assert_same, base, study
from tests.contract.methods import METHODS, each_method


def tangled():
    """Enough variables and few enough rows for a search to have near ties."""
    made = em.simulate.linear(variables=16, rows=120, subjects=3, noise="right-skewed")
    return [pd.DataFrame(each.runs[0], columns=made.data.names) for each in made.data.subjects]


def all_findings():
    return {method.name: sorted(method.found(tangled())) for method in METHODS}


@each_method()
@pytest.mark.parametrize("subjects", [lambda: [base()], study, tangled], ids=["base", "study", "tangled"])
def test_the_order_of_columns_and_subjects_is_irrelevant(method, subjects):
    shuffled = [each.sample(frac=1, axis=1, random_state=seed) for seed, each in enumerate(subjects())]
    assert_same(method, method(shuffled[::-1]), method(subjects()))


@each_method(owing="units")
@pytest.mark.parametrize("skewed", [False, True], ids=["gaussian", "skewed"])
@pytest.mark.parametrize(("factor", "offset"), [(1e9, 0), (1e-9, 0), (1, 1e6)])
def test_units_are_irrelevant(method, skewed, factor, offset):
    data = base(skewed=skewed)
    assert_same(method, method(data.assign(c=data.c * factor + offset)), method(data))


@each_method()
def test_the_number_of_workers_is_irrelevant(method, monkeypatch):
    monkeypatch.setattr("edgemark.numerics.parallel._SECONDS_WORTH_A_POOL", 0)
    assert_same(method, method(tangled(), jobs=3), method(tangled(), jobs=1))


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_hash_seed_is_irrelevant(seed):
    expected = json.dumps(all_findings())
    code = "import json, tests.contract.test_invariance as t; print(json.dumps(t.all_findings()))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, cwd=Path(__file__).parents[2]
    )
    assert json.loads(printed) == json.loads(expected)


@each_method()
@pytest.mark.parametrize("layout", ["C", "F"])
def test_inputs_are_never_modified_and_may_be_read_only(method, layout):
    frame = base()
    array = np.array(frame, order=layout)
    method(frame)
    expected = method(array)
    pd.testing.assert_frame_equal(frame, base())
    np.testing.assert_array_equal(array, base())
    array.setflags(write=False)
    assert_same(method, method(array), expected)
