import csv

import pytest
from matplotlib.text import Text

import edgemark as em
from tests.contract.cases import base, noise, written
from tests.contract.methods import each_method

NAMES = ["Größe", "L Amygdala", "HLA-DRB1", "7", "=1+1", "<b>x</b>"]


def oddly_named():
    return noise(500, NAMES, skewed=True).cumsum(axis=1)


def names_in(findings):
    return {part for finding in findings for part in finding} & set(NAMES)


@each_method("edges")
def test_names_survive_a_file_a_result_and_saving(method, tmp_path):
    result = method(written(tmp_path, "data.csv", oddly_named()))
    assert names_in(method.findings(result)) == set(NAMES)
    assert em.load(result.save(tmp_path / "out")) == result

    with (tmp_path / "out" / "edges.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = {row[end] for row in csv.DictReader(file) for end in ("source", "target")}
    assert cells == {*NAMES, "'=1+1"} - {"=1+1"}
    apart = (tmp_path / "out" / "edges.csv").rename(tmp_path / "apart.csv")
    assert em.compare(apart, method.findings(result)).shd == 0


@each_method("edges")
def test_names_stay_text_in_the_notebook_and_the_figure(method):
    result = method(oddly_named())
    page = result._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>" not in page
    labels = {" ".join(text.get_text().split()) for text in result.plot().findobj(Text)}
    assert labels >= set(NAMES)


@each_method()
def test_a_repeated_name_is_refused(method, tmp_path):
    data = base().set_axis(["a", "twice", "c", "twice"], axis=1)
    for given in (data, written(tmp_path, "data.csv", data)):
        with pytest.raises(em.InputError, match='"twice"'):
            method(given)


@each_method()
@pytest.mark.parametrize(
    "option",
    [{"exogenous": "L Amigdala"}, {"knowledge": em.Knowledge(forbidden=[("L Amigdala", "a")])}],
    ids=["exogenous", "knowledge"],
)
def test_an_unknown_name_is_refused_with_the_nearest(method, option):
    with pytest.raises(em.InputError, match=r'"L Amigdala".*Nearest: "L Amygdala"'):
        method(base().join(noise(500, ["L Amygdala"])), **option)
