import numpy as np
import pytest
from scipy import linalg, signal, stats

import edgemark as em
from edgemark.graph.graph import Edge
from edgemark.simulate.haemodynamics import STEP, balloon, neural_activity, on_off_inputs


def stacked(simulation):
    return np.array([subject.runs[0] for subject in simulation.data.subjects])


def test_inputs_are_on_a_fifth_of_the_time_for_two_and_a_half_seconds():
    on = on_off_inputs((5000, 4, 50), np.random.default_rng(0))
    assert on.mean() == pytest.approx(0.2, abs=0.01)
    assert STEP * on.sum() / (on[1:] & ~on[:-1]).sum() == pytest.approx(2.5, abs=0.1)


def test_neural_activity_follows_the_exact_step_response():
    weights, drive = np.array([[0, 0.5], [-0.3, 0]]), np.array([1.0, 0.0])
    activity = neural_activity(np.tile(drive, (20, 1, 1)), weights[None])[:, 0]
    settled = drive @ np.linalg.inv(np.eye(2) - weights)
    exact = [settled - settled @ linalg.expm(20 * (weights - np.eye(2)) * STEP * n) for n in range(1, 21)]
    np.testing.assert_allclose(activity, exact, atol=0.02)


def test_the_balloon_rests_at_zero_then_peaks_and_undershoots():
    activity = np.zeros((400, 1, 1))
    activity[50:60] = 0.5
    response = balloon(activity).ravel()
    np.testing.assert_allclose(response[:50], 0, atol=1e-12)
    assert 3 < STEP * (response.argmax() - 50) < 5
    assert -0.4 * response.max() < response.min() < -0.05 * response.max()


def test_the_forward_filter_is_scipys_butterworth():
    options = {"regions": 1, "subjects": 1, "scans": 1000, "tr": 1.0}
    raw = stacked(em.simulate.bold(high_pass="none", **options)).ravel()
    expected = signal.sosfilt(signal.butter(4, 1 / 200, "high", fs=1, output="sos"), raw)
    # The analogue filter and its bilinear form differ by about 1% of the signal.
    np.testing.assert_allclose(stacked(em.simulate.bold(**options)).ravel()[700:], expected[700:], atol=0.06)


def test_two_cycles_and_inhibition_are_counted_and_shared_by_subjects():
    made = em.simulate.bold(regions=6, degree=2, two_cycles=2, inhibitory=0.25, subjects=3, scans=20)
    arrows = {(source, target) for source, _, target in made.graph.edges}
    assert (made.graph.kind, len(arrows)) == ("mixed", 8)
    assert sum((target, source) in arrows for source, target in arrows) == 4
    by_arrow = made.weights.groupby(["source", "target"]).weight
    assert (by_arrow.max() < 0).sum() == (by_arrow.min() < 0).sum() == 2
    assert (by_arrow.std() > 0).all()


@pytest.mark.parametrize(("inhibitory", "sign"), [(0, 1), (1, -1)])
def test_an_edge_correlates_its_ends_with_its_sign(inhibitory, sign):
    rows = stacked(em.simulate.bold(regions=2, inhibitory=inhibitory, subjects=5)).reshape(-1, 2)
    assert 0.2 < sign * np.corrcoef(rows.T)[0, 1] < 0.5


@pytest.mark.parametrize("inhibitory", [0, 0.5, 1])
def test_dense_feedback_stays_bounded(inhibitory):
    made = em.simulate.bold(degree=9, two_cycles=30, strength=1, inhibitory=inhibitory, subjects=2, scans=50)
    assert np.abs(stacked(made)).max() < 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tr": 2000}, "tr: .* found 2000"),
        ({"inhibitory": 25}, "inhibitory: .* from 0 to 1"),
        ({"regions": 2, "two_cycles": 2}, "asked for 2, but the graph has 1"),
        ({"high_pass": True}, "high_pass"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(em.InputError, match=message):
        em.simulate.bold(**options)


def summary(series, arcs):
    """Lag-1 autocorrelation, edge correlation, skewness, and the asymmetry that tells an edge's direction."""
    series = stats.zscore(series.astype(float), axis=1)
    causes, effects = (series[..., ends] for ends in np.nonzero(arcs))
    lagged, asymmetry = series[:, 1:] * series[:, :-1], causes * effects * (causes - effects)
    return [lagged.mean(), (causes * effects).mean(), (series**3).mean(), asymmetry.mean()]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("netsim/sim02.npz", {}),
        ("feedback/Network5_amp.npz", {"tr": 1.2, "strength": 0.5, "high_pass": "zero-phase"}),
    ],
)
def test_statistics_resemble_the_published_data(outside_data, file, options):
    published = np.load(outside_data / file)
    arcs = (published["net"][0] if "net" in published else published["adj"]) > 0
    subjects, scans, regions = published["ts"].shape
    names = tuple(f"X{region}" for region in range(regions))
    graph = em.Graph(names, tuple(Edge(names[a], "-->", names[b]) for a, b in np.argwhere(arcs)), "mixed")
    made = em.simulate.bold(graph=graph, subjects=subjects, scans=scans, **options)
    np.testing.assert_allclose(summary(stacked(made), arcs), summary(published["ts"], arcs), atol=0.04)
