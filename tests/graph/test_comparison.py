import json
import math

import pytest
from hypothesis import given

from edgemark import Graph, compare
from edgemark.graph.edges import MARKS
from tests.graph.brute_force import LETTERS, graphs


def test_against_a_case_worked_by_hand():
    truth = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "c"), ("d", "e"), ("a", "e")]
    graph = [("a", "b"), ("c", "b"), ("c", "d"), ("d", "---", "e"), ("a", "c"), ("b", "---", "d")]
    result = compare(graph, truth)
    assert (result.adjacencies, result.arrows, result.shd) == ((4, 2, 1), (2, 2, 4), 6)
    assert (result.adjacency_precision, result.adjacency_recall, result.adjacency_f1) == (
        4 / 6,
        4 / 5,
        8 / 11,
    )
    assert (result.arrow_precision, result.arrow_recall, result.arrow_f1) == (2 / 4, 2 / 6, 4 / 10)
    assert "precision 0.667, recall 0.800, F1 0.727" in repr(result)


@pytest.mark.parametrize(("mark", "arrows"), [("<->", (1, 1, 0)), ("o->", (1, 0, 0)), ("o-o", (0, 0, 1))])
def test_an_arrow_is_an_arrowhead(mark, arrows):
    result = compare([("a", mark, "b")], [("a", "b")])
    assert (result.arrows, result.shd) == (arrows, 1)


def test_a_share_of_nothing_is_undefined_and_said():
    dag = Graph(["a", "b"], [("a", "b")], "dag")
    result = compare(dag.cpdag(), dag)
    assert math.isnan(result.arrow_precision)
    assert (result.arrow_recall, result.arrow_f1) == (0, 0)
    assert "no arrows" in result.notes[0] and "truth.cpdag()" in result.notes[1]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["arrow_precision"] is None


@given(graphs(MARKS, cycles=True), graphs(MARKS, cycles=True))
def test_swapping_the_graphs_swaps_extra_and_missed(first, second):
    one, other = Graph(list(LETTERS), first[1]), Graph(list(LETTERS), second[1])
    forward, back = compare(one, other), compare(other, one)
    assert forward.shd == back.shd >= forward.adjacencies.extra + forward.adjacencies.missed
    assert (forward.shd == 0) == (one == other)
    assert forward.arrows == (back.arrows.correct, back.arrows.missed, back.arrows.extra)
