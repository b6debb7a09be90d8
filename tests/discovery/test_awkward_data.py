"""Data that look ordinary and break an assumption quietly."""

import numpy as np
import pytest
from scipy import signal

import edgemark as em
from tests.discovery.test_discover import made, says, spelled

BASE = {"ac": 1, "bc": 1, "cd": 1}


@pytest.mark.parametrize(("subjects", "rows"), [(200, 22), (100, 50)])
def test_many_short_gaussian_subjects_give_no_arrows(subjects, rows):
    chain = np.linalg.inv(np.eye(8) - 0.7 * np.eye(8, k=1))
    studies = np.random.default_rng(0).normal(size=(10, subjects, rows, 8)) @ chain
    assert sum("-->" in set(em.discover(list(study)).edges.mark) for study in studies) <= 1


@pytest.mark.parametrize("options", [{}, {"signal": "bold"}])
@pytest.mark.parametrize(("most", "one"), [(0.2, 0.9), (0.2, 0.97), (0.5, 0.9)])
def test_one_smooth_subject_adds_no_edges(options, most, one):
    noise = np.random.default_rng(0).normal(size=(10, 300, 20))
    tables = [
        signal.lfilter([1], [1, -a], each, axis=0) for a, each in zip([one] + [most] * 9, noise, strict=True)
    ]
    assert len(em.discover(tables, **options).edges) <= 2


def test_measured_drivers_of_everything_are_not_a_global_signal():
    rng = np.random.default_rng(0)
    drivers = rng.normal(size=(1000, 3))
    found = em.discover(
        np.hstack([drivers, drivers @ rng.uniform(0.5, 1, (3, 30)) + rng.normal(size=(1000, 30))])
    )
    assert not found.settings["remove_global"] and len(found.edges) == 90


def test_heavy_tails_make_neither_edges_nor_time():
    found = [em.discover(each) for each in np.random.default_rng(0).lognormal(0, 1.3, (30, 200, 50))]
    assert np.mean([len(each.edges) for each in found]) < 1
    assert not any(each.settings["time"] for each in found)


@pytest.mark.parametrize(("rows", "columns"), [([3], ["c"]), (range(0, 500, 40), ["c"]), ([3], list("abcd"))])
def test_a_code_for_missing_is_set_aside_by_name(rows, columns):
    table = made(BASE, rows=500)
    table.loc[rows, columns] = 999
    found = em.discover(table)
    assert spelled(found) == {"a-->c", "b-->c", "c-->d"} and says(
        found, f'999 in "{columns[0]}", row {rows[0] + 1}'
    )


def test_rare_events_are_not_strays():
    table = made({"ab": 0}, rows=1000)
    table["a"] = np.where(np.arange(1000) % 50, 0, table.a + 5)
    found = em.discover(table.assign(b=table.b + table.a), time=False)
    assert len(found.edges) == 1 and not says(found, "Treated as missing")


def test_a_stub_does_not_limit_the_parents_of_a_long_subject():
    values = np.random.default_rng(0).normal(size=(2020, 31))
    values[:, 0] += values[:, 1:].sum(axis=1) / 2
    assert len(em.discover([values[:2000], values[2000:]]).graph.parents("X1")) == 30


def test_parents_that_are_never_seen_together_turn_no_arrow_round():
    tables = [made(BASE, rows=300, seed=seed).assign(**{name: np.nan}) for seed, name in enumerate("ab")]
    found = em.discover(tables, exogenous="b")
    assert {edge for edge in spelled(found) if ">" in edge} <= {"b-->c"}
    assert found.edges.strength.notna().all()


def test_a_copy_is_refused_even_where_knowledge_hides_it():
    with pytest.raises(em.InputError, match="linearly dependent"):
        em.discover(made(BASE).assign(e=lambda table: table.d), knowledge=em.Knowledge(no_edge=[("d", "e")]))


def test_a_skeleton_that_knowledge_closes_into_a_cycle_is_refused():
    ring, table = [("a", "b"), ("b", "c"), ("c", "a")], made(BASE, noise="uniform")
    with pytest.raises(em.InputError, match="cycle"):
        em.discover(table, skeleton=ring, knowledge=em.Knowledge(forbidden=ring))
    found = em.discover(table, skeleton=ring, knowledge=em.Knowledge(forbidden=ring[:2]))
    assert {"b-->a", "c-->b"} < spelled(found) and found.edges.probability.notna().all()
