import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import edgemark as em

ROWS = 60
NOISE = np.random.default_rng(0).normal(size=ROWS)
COUNT = np.arange(ROWS)
SHUFFLED = NOISE.argsort()


def read(name, column, **options):
    return em.read(pd.DataFrame({"x": NOISE, name: column}), **options)


@pytest.mark.parametrize(
    ("name", "column", "kind"),
    [
        ("weight", np.sort(NOISE), "continuous"),
        ("age", np.sort(np.rint(50 + 15 * NOISE)), "continuous"),
        ("time", np.sort(np.exp(NOISE)), "continuous"),
        ("dose", COUNT / 4, "continuous"),
        ("rank", SHUFFLED, "continuous"),
        ("lipid", SHUFFLED * 7, "continuous"),
        ("late", np.where(COUNT < 30, 0, NOISE), "continuous"),
        ("SUB", NOISE, "continuous"),
        ("SUB", 0.0, "continuous"),
        ("empty", np.nan, "continuous"),
        ("spelled", NOISE.astype(str), "continuous"),
        ("wait", pd.to_timedelta(NOISE, "s"), "continuous"),
        ("stimulus", COUNT // 10 % 2, "discrete"),
        ("phase", COUNT % 10, "discrete"),
        ("rating", pd.array([None, *(SHUFFLED[1:] % 5 + 1)], "Int64"), "discrete"),
        ("smoker", NOISE > 0, "categorical"),
        ("arm", np.where(NOISE > 0, "drug", "placebo"), "categorical"),
        ("site", pd.Categorical(COUNT % 3), "categorical"),
    ],
)
def test_variables_get_their_kind(name, column, kind):
    assert read(name, column).kinds == {"x": "continuous", name: kind}


@pytest.mark.parametrize(
    ("name", "column", "reason"),
    [
        ("Unnamed: 0", SHUFFLED, "index"),
        ("code", [f"P{n}" for n in SHUFFLED], "identifier"),
        ("sampleID", SHUFFLED * 7, "identifier"),
        ("participant_id", SHUFFLED, "identifier"),
        ("seen", pd.date_range("2020-01-01", periods=ROWS, tz="UTC"), "date"),
        ("seen", [f"{n % 3 + 1}.2.2020" for n in COUNT], "date"),
        ("visit date", 43835 + 3 * SHUFFLED, "date"),
        ("n", COUNT + 1, "counter"),
        ("frame", SHUFFLED, "counter"),
        ("frame", COUNT % 20, "counter"),
        ("Time (s)", np.round((COUNT + (COUNT > 3)) * 0.735, 2), "time axis"),
    ],
)
def test_bookkeeping_is_set_aside_with_a_note(name, column, reason):
    data = read(name, column)
    assert data.names == ("x",)
    assert data.subjects[0].runs[0].tolist() == NOISE[:, None].tolist()
    assert reason in data.notes[0] and name in data.notes[0]


def test_kinds_can_be_overridden():
    assert read("frame", COUNT, kinds={"frame": "continuous", "x": "ignore"}).kinds == {"frame": "continuous"}
    data = read("site", COUNT % 2 * 5.0, kinds={"site": "categorical"})
    assert data.levels == {"site": ("0", "5")}
    assert data.subjects[0].runs[0][:3, 1].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ({"amr": "ignore"}, 'Nearest: "arm"'),
        ({"arm": "nominal"}, '"categorical"'),
        ({"arm": "discrete"}, 'row 1, column "arm": expected a number'),
        ({"arm": "ignore", "x": "ignore"}, "expected variables"),
    ],
)
def test_bad_overrides_are_refused(kinds, message):
    with pytest.raises(em.InputError, match=message):
        read("arm", "drug", kinds=kinds)


@given(st.permutations(range(ROWS)))
def test_row_order_does_not_change_kinds(order):
    frame = pd.DataFrame({"x": np.where(COUNT < 50, COUNT % 2, NOISE), "rating": COUNT % 5, "frame": COUNT})
    assert em.read(frame.iloc[order]).kinds == {"x": "continuous", "rating": "discrete"}
