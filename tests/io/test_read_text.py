"""Delimited text: each way of saving a table gives the clean result, or a message that names the cause."""

import contextlib
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import edgemark as em

VALUES = [[0.5, -1.25], [2.75, 3.5], [-4.5, 0.125]]
ROWS = "0.5,-1.25\n2.75,3.5\n-4.5,0.125\n"
CLEAN = "a,b\n" + ROWS


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "table.csv"

    def written_and_read(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return em.read(path, **options)

    return written_and_read


def values(data):
    return data.subjects[0].runs[0]


SAVED = {
    "commas": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "padding": CLEAN.replace(",", " , "),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "byte order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "blank lines": CLEAN.replace("\n", "\n\n") + ",\n",
    "comments": "# made, today\n// by hand\n" + CLEAN.replace("\n2", "\n# rest, then task\n2"),
    "title": "Study one\n\n" + CLEAN,
    "padded title": "Study one,\n,\n" + CLEAN,
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": "a,b\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in header": "a,b,\n" + ROWS,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas between blanks": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(".", ","),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "pandas index": pd.DataFrame(VALUES, columns=["a", "b"]).to_csv(),
    "R row names": '"a" "b"\n"1" 0.5 -1.25\n"2" 2.75 3.5\n"3" -4.5 0.125\n',
    "savetxt header": "# " + CLEAN.replace(",", " "),
    "hashed names": "#a\t#b\n" + ROWS.replace(",", "\t"),
    "empty units": "a,b\n-,-\n" + ROWS,
    "totals": CLEAN + "Total,2.375\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_clean_table(read, way):
    data = read(SAVED[way])
    assert data.names == ("a", "b")
    assert_array_equal(values(data), VALUES)


@pytest.mark.parametrize("text", [ROWS, "# one two three\n" + ROWS, re.sub("(?m)^(?=.)|,", "\t", ROWS)])
def test_headerless_columns_are_numbered_with_a_note(read, text):
    data = read(text)
    assert data.names == ("X1", "X2")
    assert_array_equal(values(data), VALUES)
    assert "no header" in data.notes[0]


@pytest.mark.parametrize("first", ["0,0", "n/a,1.5", "1.5,", "#N/A,2.5"])
def test_an_odd_first_row_is_still_data(read, first):
    assert read(f"{first}\n{ROWS}").rows == 4


@pytest.mark.parametrize("index", [True, False])
def test_the_numbers_that_pandas_writes_as_a_header_are_not_data(read, index):
    data = read(pd.DataFrame(VALUES).to_csv(index=index))
    assert data.names == ("0", "1")
    assert_array_equal(values(data), VALUES)


def test_a_header_of_other_whole_numbers_must_be_declared(read):
    with pytest.raises(em.InputError, match=r"line 1.*header=True"):
        read("2001,2002\n" + ROWS)
    assert read("2001,2002\n" + ROWS, header=True).names == ("2001", "2002")
    assert read("2001,2002\n" + ROWS, header=False).rows == 4


def test_a_label_that_starts_with_a_hash_is_not_a_comment(read):
    assert read("cage,x\n#1,0.5\nB,1.5\n#1,2.5\nB,0.1\n").rows == 4


def test_names_survive(read):
    names = ("Größe", "L Amygdala", "HLA-DRB1", "7", "=1+1", "<b>x</b>", "NA", "x, y")
    assert read(pd.DataFrame(np.tile(VALUES, 4), columns=names).to_csv(index=False)).names == names


@pytest.mark.parametrize(
    "spelling", ["", " ", "NA", "n/a", "NaN", "#N/A", "null", "None", ".", "-", "?", "*"]
)
def test_the_usual_spellings_of_a_missing_value(read, spelling):
    data = read(CLEAN.replace("3.5", spelling))
    assert_array_equal(values(data), [VALUES[0], [2.75, np.nan], VALUES[2]])
    assert data.missing == {"b": 1}


@pytest.mark.parametrize(("cell", "missing"), [("<0.01", "<0.01"), ("-999.0", -999), ("inf", ["x", "inf"])])
def test_the_users_spellings_of_a_missing_value(read, cell, missing):
    assert_array_equal(values(read(CLEAN.replace("3.5", cell), missing=missing))[1], [2.75, np.nan])


def test_none_and_minus_are_categories_among_words(read):
    data = read("pain,marker,x\nNone,-,0.5\nmild,+,1.5\nNone,-,0.2\nNA,+,0.7\n")
    assert data.levels == {"pain": ("None", "mild"), "marker": ("+", "-")}
    assert_array_equal(values(data)[:, :2], [[0, 1], [1, 0], [0, 1], [np.nan, 0]])


def test_labels_that_look_like_numbers_keep_their_spelling_when_declared(read):
    data = read(
        "who,site,x\n01,1.10,0.5\n01,1.1,1.5\n1,1.1,0.2\n", subject="who", kinds={"site": "categorical"}
    )
    assert [subject.name for subject in data.subjects] == ["01", "1"]
    assert data.levels == {"site": ("1.1", "1.10")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# note\n\n" + CLEAN.replace("3.5", "<0.01"), r'table.csv, line 5, column "b".*missing="<0.01"'),
        (ROWS.replace("0.5", "<0.01"), r'line 1, column "X1".*"<0.01"'),
        ('t,b\n"x\ny",1.5\nx,2.5\nx,oops\n', r'line 5, column "b".*"oops"'),
        (CLEAN.replace("3.5", "-inf"), r'line 3, column "b".*found -inf'),
        ("a,b\ncm,kg\n" + ROWS, r'line 2, column "a".*units'),
        ("a,a\n" + ROWS, r'more than one column is named "a"'),
        (CLEAN + "1.5\n", "line 5: expected 2 cells, found 1"),
        (CLEAN + "1.5,2.5,3.5\n", "line 5: expected 2 cells, found 3"),
        (CLEAN.replace(".", ","), "header has 2 cells, but the rows have 4.*decimal commas"),
        ("a;b\n1,250;3\n2,500;4\n", r'line 2, column "a".*decimal=","'),
        ("a;b\n1,5;1.250\n2,5;900\n", r'line 2, column "b".*thousands'),
        ("a,b\n" + "".join(f"{n}%,0.5\n" for n in range(20)), r'line 2, column "a".*"0%"'),
        ('a,b\n1.5,2.5\n3.5,"4.5\n', "unclosed quote"),
        ("a,b\n", "only the header"),
        ("", "no rows"),
        (CLEAN.encode("utf-16"), "encoding="),
        (CLEAN.encode("utf-16-le"), "encoding="),
        ("a,Größe\n".encode("cp1252") + ROWS.encode(), "line 1.*encoding="),
    ],
)
def test_bad_text_is_refused_by_place_and_cause(read, text, message):
    with pytest.raises(em.InputError, match=message):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    assert_array_equal(values(read("a;b\n1,250;3\n2,500;4\n", decimal=",")), [[1.25, 3], [2.5, 4]])
    assert read(("a,Größe\n" + ROWS).encode("cp1252"), encoding="cp1252").names == ("a", "Größe")
    assert_array_equal(values(read(CLEAN.encode("utf-16"), encoding="utf-16")), VALUES)
    assert_array_equal(values(read(CLEAN.replace(",", ":"), separator=":")), VALUES)


def test_a_row_for_each_variable(read):
    assert_array_equal(values(read(ROWS, transpose=True)), np.transpose(VALUES))
    data = read("a 0.5 2.75 -4.5\nb -1.25 3.5 0.125\n", transpose=True)
    assert data.names == ("a", "b")
    assert_array_equal(values(data), VALUES)


@given(
    arrays(float, st.tuples(st.integers(1, 4), st.integers(2, 4)), elements=st.floats(-1e300, 1e300)),
    st.sampled_from([",.", ";.", "\t.", " .", ";,", "\t,"]),
    st.booleans(),
)
def test_what_pandas_writes_comes_back(read, numbers, marks, index):
    frame = pd.DataFrame(numbers).add_prefix("v")
    text = frame.to_csv(sep=marks[0], decimal=marks[1], index=index, float_format="%.17e")
    assert_allclose(values(read(text)), numbers, rtol=1e-14, atol=1e-300)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*',,;\t \n\n\n"#-.ab012', "1.5", "NA", "sub", "inf", "sep="]), max_size=40))
def test_any_text_gives_a_result_or_an_input_error(read, pieces):
    with contextlib.suppress(em.InputError):
        data = read("".join(pieces))
        assert values(data).shape[1] == len(data.names)
