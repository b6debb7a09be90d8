import re

import pytest

import edgemark as em
from tests.contract.cases import base, noise, noted
from tests.contract.methods import each_method


@each_method()
@pytest.mark.parametrize("value", [0.0, 0.1, 1e9])
def test_a_constant_stays_unconnected_with_a_note(method, value):
    result = method(base().assign(flat=value))
    assert method.findings(result) == method.found(base())
    assert noted(result, '"flat"', "constant")


@each_method()
@pytest.mark.parametrize(
    ("extra", "family"),
    [(lambda data: data.c, "ce"), (lambda data: (data.a + data.b).round(6), "abe")],
    ids=["copy", "rounded sum"],
)
def test_a_linear_dependence_is_refused_with_its_columns_and_the_remedy(method, extra, family):
    with pytest.raises(em.InputError, match="ignore") as refusal:
        method(base().assign(e=extra))
    assert set(re.findall(r'"(\w)"', str(refusal.value))) == set(family)


@each_method()
@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)], ids=["text", "numbers"])
def test_a_categorical_copy_is_accepted_with_a_note(method, labels):
    group = (base().a > 0).map(dict(zip((False, True), labels, strict=True)))
    assert noted(method(base().assign(group=group, twin=group)), '"group"', '"twin"', "determine")


@each_method()
def test_a_deterministic_relation_among_discrete_columns_is_accepted_with_a_note(method):
    coins = (noise(500, "pq") > 0).astype(int)
    data = base().join(coins).assign(heads=coins.p + coins.q)
    assert noted(method(data), '"heads"', '"p"', '"q"', "determine")


@each_method()
def test_one_usable_column_is_refused(method):
    with pytest.raises(em.InputError, match='"a"'):
        method(base()[["a"]].assign(flat=1.0))


@each_method()
def test_too_few_rows_for_the_columns_is_said(method):
    try:
        said = " ".join(method(noise(20, 50)).notes)
    except em.InputError as refusal:
        said = str(refusal)
    assert "20 rows" in said


@each_method()
def test_a_handful_of_rows_is_refused(method):
    with pytest.raises(em.InputError, match="rows"):
        method(base(rows=3))
