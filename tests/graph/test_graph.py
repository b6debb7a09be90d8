import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgemark import Graph, InputError
from edgemark.graph.edges import MARKS
from tests.graph.brute_force import graphs

NAMES = ["a", "b", "c", "d"]


def test_every_spelling_has_one_canonical_form():
    graph = Graph(NAMES, [("d", "---", "a"), ("c", "b"), ["b", "<-o", "d"], ("a", "<--", "b"), ("c", "b")])
    assert graph.edges == (("a", "---", "d"), ("b", "-->", "a"), ("c", "-->", "b"), ("d", "o->", "b"))
    assert graph.edges[0].target == "d"


@given(graphs(MARKS, cycles=True), st.randoms())
def test_order_of_names_and_edges_is_irrelevant(drawn, random):
    names, edges = drawn
    graph = Graph(names, edges)
    # A repeated edge takes the slow route through the checks.
    other = Graph(random.sample(names, len(names)), random.sample(edges, len(edges)) + edges[:1])
    assert graph == other == pickle.loads(pickle.dumps(graph))
    assert hash(graph) == hash(other)
    assert list(graph.edges) == sorted(graph.edges)


def test_kind_and_unconnected_names_matter_to_equality():
    graph = Graph(NAMES, [("a", "b")], "dag")
    assert graph != Graph(NAMES, [("a", "b")], "mag")
    assert graph != Graph(NAMES[:2], [("a", "b")], "dag")


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([("a", "-->", "b"), ("a", "-->", "B")], 'Edge 2: there is no variable "B". Nearest: "b"'),
        ([("a", "->", "b")], 'found "->"'),
        ([("a", "-->", "a")], "joined to itself"),
        ([("a", "-->", "b"), ("b", "---", "a")], "join the same variables"),
        ([("b", "-->", "a"), ("a", "<->", "b")], "join the same variables"),
        ([("a", "o->", "b"), ("b", "o->", "a")], "join the same variables"),
        (["ab"], "expected (source, target)"),
        ([{"a", "b"}], "expected (source, target)"),
    ],
)
def test_bad_edges_are_named(edges, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Graph(NAMES, edges)


def test_bad_names_and_kinds_are_refused():
    with pytest.raises(InputError, match='repeat "a"'):
        Graph(["a", "a"], [])
    with pytest.raises(InputError, match='no kind "pdag"'):
        Graph(NAMES, [], "pdag")


def test_arcs_against_a_matrix_written_by_hand():
    names = ["d", "c", "b", "a"]
    arc = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]], bool)
    two_cycles = np.zeros((4, 4), bool)
    two_cycles[3, 2] = True
    graph = Graph.from_arcs(names, arc, "mixed", two_cycles)
    assert graph.edges == (("a", "-->", "b"), ("b", "---", "c"), ("b", "-->", "a"), ("d", "-->", "c"))
    assert np.array_equal(graph.arcs(), arc)
    assert Graph.from_arcs(names, arc, "mixed").edges[0] == ("a", "---", "b")


def test_arcs_refuse_marks_that_they_cannot_hold():
    with pytest.raises(InputError, match="<->"):
        Graph(NAMES, [("a", "<->", "b")]).arcs()


def test_relatives():
    graph = Graph(NAMES, [("a", "b"), ("b", "a"), ("c", "b"), ("b", "---", "d")])
    assert graph.parents("b") == ("a", "c")
    assert graph.children("b") == ("a",)
    assert graph.neighbours("b") == ("a", "c", "d")
    with pytest.raises(InputError, match='no variable "e"'):
        graph.parents("e")


def test_repr_stays_short():
    assert repr(Graph(NAMES, [("a", "b")], "dag")) == "<Graph, dag on 4 variables: a --> b>"
    names = [f"X{i}" for i in range(100)]
    assert repr(Graph(names, [("X0", name) for name in names[1:]])).endswith("and 93 more>")
