"""Defaults pass every row. A published method may be excused, and then says so."""

from tests.contract.cases import BASE_PAIRS, base, noted, pairs
from tests.contract.methods import each_method


@each_method()
def test_the_notes_state_each_exception(method):
    result = method(base())
    for duty, words in method.excused.items():
        assert noted(result, words), duty


@each_method("edges")
def test_the_base_data_give_their_edges(method):
    assert pairs(method.found(base())) == BASE_PAIRS


@each_method("edges", owing="supported directions")
def test_gaussian_data_give_no_arrow_against_the_truth(method):
    arrows = {(source, target) for source, mark, target in method.found(base()) if mark == "-->"}
    assert arrows <= {("a", "c"), ("b", "c"), ("c", "d")}
