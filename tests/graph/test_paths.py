from itertools import combinations

import pytest
from hypothesis import given

from edgemark import Graph, InputError
from tests.graph import brute_force
from tests.graph.brute_force import graphs, subsets


def assert_same_separations(graph, edges):
    for a, b in combinations(graph.names, 2):
        for held in subsets([name for name in graph.names if name not in (a, b)]):
            assert graph.separated(a, b, held) == brute_force.separated(edges, a, b, held)


@given(graphs(("-->", "<->"), cycles=True, most=5))
def test_against_listing_every_path(drawn):
    assert_same_separations(Graph(*drawn), drawn[1])


@given(graphs(most=5))
def test_a_class_has_the_separations_of_its_members(drawn):
    dag = Graph(*drawn, "dag")
    assert_same_separations(dag.cpdag(), dag.edges)
    assert_same_separations(dag.pag(), dag.edges)


def test_sets_and_single_names():
    graph = Graph(["aa", "bb", "cc", "dd"], [("aa", "cc"), ("bb", "cc"), ("cc", "dd")], "dag")
    assert graph.separated("aa", "bb")
    assert not graph.separated("aa", "bb", "dd")
    assert graph.separated(["aa", "bb"], "dd", given=["cc"])
    assert not graph.separated("aa", ["bb", "dd"])
    with pytest.raises(InputError, match='"cc" in two of'):
        graph.separated("aa", "cc", "cc")


def test_undecided_edges_that_stand_for_no_dag_are_refused():
    square = Graph(list("abcd"), [(a, "---", b) for a, b in ("ab", "bc", "cd", "da")])
    with pytest.raises(InputError, match="stands for no class"):
        square.separated("a", "c")
