"""Rows that are not time: sorted tables, ties and many levels."""

import numpy as np
import pytest

import edgemark as em
from tests.contract.cases import assert_same, base, mentioning, noise, noted
from tests.contract.methods import each_method


def shuffled(data):
    return data.sample(frac=1, random_state=0)


@each_method()
@pytest.mark.parametrize("skewed", [False, True], ids=["gaussian", "skewed"])
def test_a_table_sorted_by_a_column_gives_the_result_of_the_unsorted(method, skewed):
    data = base(skewed=skewed)
    assert_same(method, method(data.sort_values("c")), method(data))


@each_method()
def test_a_table_in_blocks_by_a_category_gives_the_result_of_the_unsorted(method):
    data = base().assign(arm=lambda data: np.where(data.c > 0, "treated", "control"))
    assert_same(method, method(data.sort_values("arm", kind="stable")), method(data))


@each_method()
def test_the_order_of_tied_rows_is_irrelevant(method):
    inflated = base().clip(lower=0)
    # Unless told, a method for time series may rightly read meaning into the order.
    assert_same(method, method(shuffled(inflated), time=False), method(inflated, time=False))


@each_method()
def test_an_all_distinct_text_column_is_set_aside(method):
    result = method(base().assign(remark=[f"remark {row * 7919 % 500}" for row in range(500)]))
    assert not mentioning(method.findings(result), "remark")
    assert noted(result, '"remark"')


@each_method("graph")
def test_thirty_variables_of_ten_levels_fit_in_one_conditioning_set(method):
    causes = (noise(1000, 30).rank() * 7919 % 10).astype(int)
    data = causes.assign(total=causes.sum(axis=1) + noise(1000, ["total"])["total"])
    known = em.Knowledge(required=[(name, "total") for name in causes])
    result = method(data, knowledge=known, time=False)
    assert set(result.graph.parents("total")) == set(causes)
    assert np.isfinite(method.table(result)["strength"]).all()
    assert_same(method, method(shuffled(data), knowledge=known, time=False), result)
