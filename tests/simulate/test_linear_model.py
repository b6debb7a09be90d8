import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import edgemark as em
from edgemark.graph.graph import Edge


def values(simulation, subject=0):
    return simulation.data.subjects[subject].runs[0]


def test_regression_on_the_parents_recovers_each_subjects_weights():
    made = em.simulate.linear(variables=6, rows=50_000, degree=3, subjects=2)
    for (subject, target), arrows in made.weights.groupby(["subject", "target"]):
        rows = values(made, int(subject[-2:]) - 1)
        parents = rows[:, [made.data.names.index(name) for name in arrows.source]]
        fitted = np.linalg.lstsq(parents, rows[:, made.data.names.index(target)])[0]
        np.testing.assert_allclose(fitted, arrows.standardised, atol=0.03)


@given(st.integers(1, 15), st.floats(0, 20), st.integers(0, 1000))
def test_the_graph_is_a_dag_of_the_stated_degree_and_columns_are_standardised(variables, degree, seed):
    made = em.simulate.linear(variables=variables, degree=degree, rows=20, rng=seed)
    arcs = np.zeros((variables, variables))
    for source, _, target in made.graph.edges:
        arcs[made.graph.names.index(source), made.graph.names.index(target)] = 1
    assert made.graph.kind == "dag"
    assert not np.linalg.matrix_power(arcs, variables).any()
    assert abs(arcs.sum() - min(degree, variables - 1) * variables / 2) <= 0.5
    assert made.weights.weight.abs().between(0.25, 1).all()
    np.testing.assert_allclose(values(made).mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(values(made).std(axis=0), 1)


def test_neither_column_order_nor_sign_is_predictable():
    weights = em.simulate.linear(variables=300, rows=5).weights
    forward = weights.source.str[1:].astype(int) < weights.target.str[1:].astype(int)
    assert forward.mean() == pytest.approx(0.5, abs=0.08)
    assert (weights.weight > 0).mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("noise", "skews", "kurtosis"),
    [
        ("gaussian", [0, 0], 0),
        ("right-skewed", [1.4, 1.4], 2.94),
        ("left-skewed", [-1.4, -1.4], 2.94),
        ("mixed-skew", [-1.4, 1.4], 2.94),
        ("uniform", [0, 0], -1.2),
        ("heavy-tailed", [0, 0], 3),
    ],
)
def test_noise_has_its_stated_shape(noise, skews, kurtosis):
    rows = values(em.simulate.linear(variables=2, degree=0, rows=200_000, noise=noise))
    np.testing.assert_allclose(np.sort(stats.skew(rows)), skews, atol=0.06)
    np.testing.assert_allclose(stats.kurtosis(rows), kurtosis, atol=0.3)


def test_autocorrelation_decays_geometrically():
    rows = values(em.simulate.linear(variables=4, rows=20_000, autocorrelation=0.6))
    for lag in (1, 2):
        np.testing.assert_allclose((rows[lag:] * rows[:-lag]).mean(axis=0), 0.6**lag, atol=0.03)


def test_the_seed_alone_decides_the_data():
    first = values(em.simulate.linear(rng=3))
    assert np.array_equal(first, values(em.simulate.linear(rng=np.random.default_rng(3))))
    assert not np.array_equal(first, values(em.simulate.linear(rng=4)))


def test_a_given_graph_is_kept():
    graph = em.Graph(("effect", "cause"), (Edge("cause", "-->", "effect"),), "dag")
    assert em.simulate.linear(graph=graph).graph == graph


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 1}, "rows: .* 2 or more, found 1"),
        ({"variables": 2.5}, "variables: .* found 2.5"),
        ({"degree": float("nan")}, "degree: .* found nan"),
        ({"noise": "normal"}, "noise: .*\"gaussian\".* found 'normal'"),
        ({"autocorrelation": 1}, "autocorrelation"),
        ({"rng": -1}, "rng"),
        ({"graph": np.eye(2)}, "found ndarray"),
        ({"graph": em.Graph(("a", "b"), (Edge("a", "---", "b"),), "cpdag")}, "a --- b"),
        ({"graph": em.Graph(("a", "b"), (Edge("a", "-->", "b"), Edge("b", "-->", "a")), "mixed")}, "cycle"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(em.InputError, match=message):
        em.simulate.linear(**options)
