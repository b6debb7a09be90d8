import json
import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgemark import Graph, InputError, Knowledge

NAMES = ["a", "b", "c", "d"]


def pairs_in(matrix, names=NAMES):
    return {names[a] + names[b] for a, b in np.argwhere(matrix)}


def test_no_knowledge_allows_everything_but_loops():
    allowed, required, before = Knowledge().constraints(NAMES)
    assert np.array_equal(allowed, ~np.eye(4, dtype=bool))
    assert not required.any() and not before.any()


@pytest.mark.parametrize("names", [NAMES, ["c", "a", "d", "b"]])
def test_constraints_against_a_case_worked_by_hand(names):
    knowledge = Knowledge(
        tiers=["a", ["b", "c"]], required=[("c", "d")], forbidden=[("b", "c")], no_edge=[("d", "a")]
    )
    allowed, required, before = knowledge.constraints(names)
    assert pairs_in(allowed, names) == {"ab", "ac", "cb", "cd", "bd", "db"}
    assert pairs_in(required, names) == {"cd"}
    assert pairs_in(before, names) == {"ab", "ac", "cd"}


def test_exogenous_variables_have_no_cause_even_among_themselves():
    allowed, _, before = Knowledge().constraints(NAMES, exogenous=["a", "b"])
    assert pairs_in(before) == {"ac", "ad", "bc", "bd"}
    assert pairs_in(allowed) == pairs_in(before) | {"cd", "dc"}


@settings(max_examples=150)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.integers(0, 2)),
    st.lists(st.sampled_from(list(permutations(NAMES, 2))), max_size=3),
    st.sets(st.sampled_from(NAMES), max_size=2),
)
def test_refused_exactly_when_no_causal_order_obeys(tier_of, required, exogenous):
    before = {
        (a, b)
        for a, b in permutations(NAMES, 2)
        if (a, b) in required
        or tier_of.get(a, 9) < tier_of.get(b, -9)
        or (a in exogenous and b not in exogenous)
    }
    has_order = any(all(order.index(a) < order.index(b) for a, b in before) for order in permutations(NAMES))
    tiers = [[name for name in tier_of if tier_of[name] == number] for number in range(3)]
    if has_order and not any(b in exogenous for _, b in required):
        constraints = Knowledge(tiers=tiers, required=required).constraints(NAMES, exogenous)
        assert pairs_in(constraints.before) == {a + b for a, b in before}
        assert not (constraints.required & ~constraints.allowed).any()
    else:
        with pytest.raises(InputError):
            Knowledge(tiers=tiers, required=required).constraints(NAMES, exogenous)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("a", "b"), ("b", "a")]}, "form a cycle"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "both required and forbidden"),
        ({"required": [("b", "a")], "no_edge": [{"a", "b"}]}, "both required and listed under no_edge"),
        ({"required": [("b", "a")], "tiers": ["a", "b"]}, '"a" is in an earlier tier than "b"'),
        ({"required": [("b", "c"), ("c", "a")], "tiers": ["a", "b"]}, '"c" --> "a" is required'),
        ({"tiers": [["a", "b"], ["b"]]}, '"b" in two tiers'),
        ({"tiers": {"a": 1}}, "expected a list, earliest first"),
        ({"required": ("ab", "cd")}, "expected a list of pairs"),
        ({"forbidden": [{"a", "b"}]}, "expected a list of pairs"),
        ({"forbidden": [("a", "a")]}, "paired with itself"),
    ],
)
def test_contradictions_and_bad_shapes_are_refused_at_once(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Knowledge(**options)


def test_unknown_names_suggest_the_nearest():
    with pytest.raises(InputError, match=r'forbidden: there is no variable "Dose"\. Nearest: "dose"'):
        Knowledge(forbidden=[("age", "Dose")]).constraints(["age", "dose"])
    with pytest.raises(InputError, match=r'exogenous: there is no variable "aeg"\. Nearest: "age"'):
        Knowledge().constraints(["age", "dose"], "aeg")


@pytest.mark.parametrize(
    ("mark", "obeys"),
    [
        ("-->", True),
        ("o->", True),
        ("<->", True),
        ("<--", False),
        ("<-o", False),
        ("---", False),
        ("o-o", False),
    ],
)
def test_an_earlier_variable_needs_an_arrowhead_on_the_later(mark, obeys):
    graph = Graph(NAMES, [("a", mark, "b")])
    assert (Knowledge(tiers=["a", "b"]).violations(graph) == []) == obeys
    assert (Knowledge().violations(graph, exogenous=["a"]) == []) == obeys


def test_violations_are_sentences():
    knowledge = Knowledge(required=[("a", "b")], forbidden=[("c", "b")], no_edge=[("d", "c")])
    assert knowledge.violations(Graph(NAMES, [("b", "---", "c"), ("c", "<->", "d")])) == [
        'The required edge "a" --> "b" is missing.',
        'The graph has "b" --- "c", but "c" may not cause "b".',
        'The edge "c" <-> "d" joins variables that are known to have no edge.',
    ]


def test_plain_data_round_trip():
    knowledge = Knowledge(tiers=[{"b", "a"}, "c"], required=[("a", "b")], no_edge=[("d", "c")])
    data = json.loads(json.dumps(knowledge.to_dict()))
    assert data == {
        "tiers": [["a", "b"], ["c"]],
        "required": [["a", "b"]],
        "forbidden": [],
        "no_edge": [["c", "d"]],
    }
    assert Knowledge(**data) == knowledge
