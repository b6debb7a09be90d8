import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgemark.discovery.linear import order_search as order_module
from edgemark.discovery.linear.ges import ges
from edgemark.discovery.linear.order_search import order_search
from edgemark.discovery.linear.parent_sets import empty_memo
from edgemark.discovery.linear.score import Fit, deviance, scratch_for
from edgemark.graph.pdag import completed, member
from tests.discovery import obvious

seeds = st.integers(0, 10**6)
lengths = st.lists(st.sampled_from([40, 40, 90, 300]), min_size=1, max_size=3)


def best_order(fit, cost, constraints, effort=None, jobs=1):
    return order_search(fit, obvious.flat_price(fit, cost), constraints, effort=effort, seed=0, jobs=jobs)


def lacking(fit, subject, variable):
    fit.present[subject, variable] = False
    fit.correlations[subject, variable] = fit.correlations[subject, :, variable] = 0
    fit.correlations[subject, variable, variable] = 1


@given(seeds, st.lists(st.sampled_from([30, 50]), min_size=1, max_size=40), st.integers(0, 4))
def test_gains_against_separate_regressions_on_the_subjects_that_have_the_variables(seed, lengths, count):
    rng = np.random.default_rng(seed)
    fit = obvious.sampled_fit(rng, 6, lengths)
    for subject in range(1, len(lengths), 3):
        lacking(fit, subject, rng.integers(6))
    node, *parents = rng.permutation(6)[: count + 1]
    room, gains = scratch_for(fit, 6)
    total = deviance(fit, node, np.array(parents, np.int64), count, 0.0, room, gains)

    def summed(family, needed):
        having = fit.present[:, [node, *needed]].all(axis=1)
        return fit.rows[having] @ [
            np.log(obvious.residual_variance(c, node, family)) for c in fit.correlations[having]
        ]

    assert total == pytest.approx(summed(parents, parents), abs=1e-7)
    for x in set(range(6)) - {node}:
        larger, smaller = list({*parents, x}), list(set(parents) - {x})
        assert gains[0, x] == pytest.approx(summed(smaller, larger) - summed(larger, larger), abs=1e-7)


@given(seeds, lengths, st.booleans())
def test_order_search_against_exhaustive_search(seed, lengths, constrained):
    rng = np.random.default_rng(seed)
    fit = obvious.sampled_fit(rng, 5, lengths, density=0.4)
    constraints = obvious.random_constraints(rng, 5) if constrained else obvious.no_constraints(5)
    loss, found = obvious.family_loss(fit, 8), best_order(fit, 8, constraints, effort=4)
    assert obvious.is_acyclic(found.dag)
    assert not (found.dag & ~constraints.allowed).any() and not (constraints.required & ~found.dag).any()
    assert found.loss == pytest.approx(obvious.dag_loss(loss, found.dag), abs=1e-6)
    # Parents are chosen greedily, so two that pay only together can be missed.
    assert found.loss <= obvious.least_loss(loss, constraints) + 8 * len(lengths)


def test_order_search_reaches_the_exhaustive_optimum_nearly_always():
    reached = 0
    for seed in range(60):
        fit, free = obvious.sampled_fit(np.random.default_rng(seed), 6, [300]), obvious.no_constraints(6)
        reached += (
            best_order(fit, 8, free).loss < obvious.least_loss(obvious.family_loss(fit, 8), free) + 1e-6
        )
    assert reached >= 57


@settings(max_examples=60)
@given(seeds, lengths)
def test_ges_against_its_definition(seed, lengths):
    fit, free = obvious.sampled_fit(np.random.default_rng(seed), 5, lengths, 0.6), obvious.no_constraints(5)
    expected = obvious.greedy_search(obvious.family_loss(fit, 5), free)
    assert np.array_equal(ges(fit, obvious.flat_price(fit, 5), free), completed(expected))


@given(seeds)
def test_ges_with_knowledge_obeys_it_and_ends_where_no_deletion_gains(seed):
    rng = np.random.default_rng(seed)
    fit, constraints = obvious.sampled_fit(rng, 5, [200], 0.6), obvious.random_constraints(rng, 5)
    arc = ges(fit, obvious.flat_price(fit, 5), constraints)
    dag, loss = member(arc), obvious.family_loss(fit, 5)
    assert not (arc & ~constraints.allowed).any() and not (constraints.required & ~dag).any()
    assert np.array_equal(completed(dag, constraints.allowed), arc)
    for other in obvious.neighbours(dag, "delete", constraints):
        assert obvious.dag_loss(loss, other) > obvious.dag_loss(loss, dag) - 1e-3


@pytest.mark.parametrize("search", ["order", "ges"])
@given(seed=seeds, size=st.integers(2, 9))
def test_exact_covariance_gives_the_true_cpdag(search, seed, size):
    rng = np.random.default_rng(seed)
    weights, free = obvious.random_weights(rng, size, 0.35), obvious.no_constraints(size)
    fit = Fit(obvious.exact_correlation(weights, rng)[None], np.ones((1, size), bool), np.array([1e9]))
    found = (
        completed(best_order(fit, 20, free).dag)
        if search == "order"
        else ges(fit, obvious.flat_price(fit, 20), free)
    )
    assert np.array_equal(found, completed(weights != 0))


@given(seeds)
def test_ges_ends_in_a_class_when_subjects_lack_variables(seed):
    rng = np.random.default_rng(seed)
    fit = obvious.sampled_fit(rng, 7, [30] * 5, 0.7)
    for subject, variable in rng.integers((5, 7), size=(8, 2)):
        lacking(fit, subject, variable)
    arc = ges(fit, obvious.flat_price(fit, 2), obvious.no_constraints(7))
    assert np.array_equal(completed(member(arc)), arc)


@pytest.mark.parametrize("effort", [0, None])
def test_a_long_chain_gets_no_collider(effort):
    rng = np.random.default_rng(0)
    weights = np.diag(rng.uniform(0.25, 1, 79), 1)
    fit = Fit(obvious.exact_correlation(weights, rng)[None], np.ones((1, 80), bool), np.array([1000.0]))
    assert np.array_equal(
        completed(best_order(fit, 15, obvious.no_constraints(80), effort).dag), completed(weights != 0)
    )


def test_a_memo_that_keeps_filling_still_gives_a_consistent_graph(monkeypatch):
    fit, free = obvious.sampled_fit(np.random.default_rng(1), 12, [2000], 0.3), obvious.no_constraints(12)
    roomy = best_order(fit, 15, free, effort=3)
    monkeypatch.setattr(order_module, "empty_memo", lambda size, entries: empty_memo(size, entries // 256))
    cramped = best_order(fit, 15, free, effort=3)
    assert obvious.is_acyclic(cramped.dag)
    assert cramped.loss == pytest.approx(obvious.dag_loss(obvious.family_loss(fit, 15), cramped.dag))
    assert cramped.loss < roomy.loss + 45


def test_threads_change_nothing():
    fit, free = obvious.sampled_fit(np.random.default_rng(2), 200, [400], 0.015), obvious.no_constraints(200)
    one, two = (best_order(fit, 16, free, effort=1, jobs=jobs) for jobs in (1, 2))
    assert one.loss == two.loss and np.array_equal(one.dag, two.dag)
