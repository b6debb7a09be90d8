import numpy as np
import pytest

import edgemark as em
from tests.contract.cases import base, chain, noise, pairs
from tests.contract.methods import each_method
from tests.contract.test_legal_graphs import small_noisy_data

BOTH_WAYS = [("x", "z"), ("z", "x")]


@each_method("edges")
def test_a_pair_forbidden_both_ways_has_no_edge(method):
    found = method.found(chain(), knowledge=em.Knowledge(forbidden=BOTH_WAYS))
    assert pairs(found) == {frozenset("xy"), frozenset("yz")}


@each_method("edges", owing="supported directions")
def test_forbidding_creates_no_false_collider(method):
    found = method.found(chain(), knowledge=em.Knowledge(forbidden=BOTH_WAYS))
    assert not {("x", "-->", "y"), ("z", "-->", "y")} <= found


@each_method("graph")
def test_a_required_edge_between_independent_columns_is_drawn(method):
    found = method.found(base(), knowledge=em.Knowledge(required=[("b", "a")]))
    assert ("b", "-->", "a") in found
    assert ("a", "-->", "b") not in found


@each_method()
@pytest.mark.parametrize(
    "contradiction",
    [
        {"required": [("a", "b"), ("b", "c"), ("c", "a")]},
        {"required": [("a", "b")], "forbidden": [("a", "b")]},
        {"required": [("a", "b")], "no_edge": [("b", "a")]},
        {"required": [("a", "b")], "tiers": [["b"], ["a"]]},
    ],
    ids=["cycle", "forbidden", "no edge", "tiers"],
)
def test_a_contradiction_is_refused_before_the_data_are_judged(method, contradiction):
    with pytest.raises(em.InputError, match=r"(?i)requir"):
        method(base(rows=3), knowledge=em.Knowledge(**contradiction))


@each_method("graph")
def test_a_tier_gives_an_arrowhead_and_a_tail_only_on_a_stated_assumption(method):
    data = noise(500, ["early", "late"]).add(noise(500, ["hidden"])["hidden"], axis=0)
    result = method(data, knowledge=em.Knowledge(tiers=[["early"], ["late"]]))
    ((source, mark, target),) = method.findings(result)
    assert (source, mark[-1], target) == ("early", ">", "late")
    assert mark != "-->" or any("no hidden common cause" in note for note in result.notes)


@each_method("edges")
def test_nothing_causes_an_exogenous_variable(method):
    found = method.found(base(), exogenous="d")
    assert all(edge[:2] == ("d", "-->") for edge in found if "d" in edge)


@each_method("graph")
def test_the_graph_obeys_random_knowledge(method):
    for seed in range(30):
        data = small_noisy_data(seed)
        first, second, third, *rest = np.random.default_rng(seed).permutation(data.columns).tolist()
        known = em.Knowledge(
            tiers=[[first], [second, third]],
            required=[(first, second)],
            forbidden=[(second, third), *((name, first) for name in rest)],
            no_edge=[(first, third)],
        )
        graph = method(data, knowledge=known).graph
        assert not known.violations(graph), f"seed {seed}"
        assert not graph.problems(), f"seed {seed}"
