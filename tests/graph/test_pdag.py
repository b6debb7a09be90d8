from itertools import combinations, permutations, product

import numpy as np
import pytest

from edgemark.graph.pdag import completed, member


def colliders(arc):
    arrow, adjacent = arc & ~arc.T, arc | arc.T
    return {
        (a, b, c)
        for c in range(len(arc))
        for a, b in combinations(np.flatnonzero(arrow[:, c]), 2)
        if not adjacent[a, b]
    }


def dags_on(adjacent):
    """Every DAG with this skeleton, one for each order of the nodes."""
    ranks = np.array(list(permutations(range(len(adjacent)))))
    return np.unique(adjacent & (ranks[:, :, None] < ranks[:, None, :]), axis=0)


def equivalents(dag):
    return [other for other in dags_on(dag | dag.T) if colliders(other) == colliders(dag)]


def random_dag(rng):
    size = rng.integers(4, 7)
    rank = rng.permutation(size)
    return (rng.random((size, size)) < rng.uniform(0.3, 0.9)) & (rank[:, None] < rank)


def all_pdags(size):
    pairs = list(combinations(range(size), 2))
    for states in product(product([False, True], repeat=2), repeat=len(pairs)):
        arc = np.zeros((size, size), bool)
        for (a, b), state in zip(pairs, states, strict=True):
            arc[a, b], arc[b, a] = state
        yield arc


def test_completed_against_enumeration():
    rng = np.random.default_rng(0)
    for _ in range(100):
        dag = random_dag(rng)
        assert np.array_equal(completed(dag), np.any(equivalents(dag), axis=0))


@pytest.mark.parametrize("share_forbidden", [0.1, 0.3])
def test_completed_with_knowledge_against_enumeration(share_forbidden):
    rng = np.random.default_rng(1)
    for _ in range(100):
        dag = random_dag(rng)
        allowed = dag | (rng.random(dag.shape) > share_forbidden)
        obedient = [other for other in equivalents(dag) if not (other & ~allowed).any()]
        assert np.array_equal(completed(dag, allowed), np.any(obedient, axis=0))


def test_meeks_fourth_rule():
    a, b, c, e = range(4)
    dag = np.zeros((4, 4), bool)
    dag[[a, a, a, e, c], [b, c, e, c, b]] = True
    allowed = np.ones((4, 4), bool)
    allowed[c, e] = False
    expected = dag.copy()
    expected[[c, e], a] = True
    assert np.array_equal(completed(dag, allowed), expected)


def test_member_against_enumeration_on_every_graph_of_four_nodes():
    on_skeleton = {}
    for arc in all_pdags(4):
        adjacent = arc | arc.T
        if adjacent.tobytes() not in on_skeleton:
            on_skeleton[adjacent.tobytes()] = dags_on(adjacent)
        dags = on_skeleton[adjacent.tobytes()]
        obedient = dags[~(dags & ~arc).any(axis=(1, 2))]
        extensions = [dag for dag in obedient if colliders(dag) == colliders(arc)]
        found = member(arc)
        if extensions:
            assert any(np.array_equal(found, dag) for dag in extensions)
        else:
            assert found is None


def test_member_of_a_large_class_completes_to_the_same_class():
    dag = np.triu(np.random.default_rng(2).random((200, 200)) < 0.015, 1)
    cpdag = completed(dag)
    assert (cpdag & cpdag.T).any()
    assert np.array_equal(completed(member(cpdag)), cpdag)


def test_arguments_are_left_alone():
    dag = np.eye(3, k=1, dtype=bool)
    dag.flags.writeable = False
    cpdag = completed(dag)
    member(cpdag)
    assert np.array_equal(cpdag, dag | dag.T)
