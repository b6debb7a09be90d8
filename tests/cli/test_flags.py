import pytest

from edgemark.cli.flags import with_flags

OPTIONS = {"kinds", "transpose", "signal", "missing", "time", "header", "two_cycles", "decimal"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('as with kinds={"x": "ignore"}.', "as with --kinds x=ignore."),
        ('as with kinds={"L Amygdala": "ignore"}.', "as with --kinds 'L Amygdala=ignore'."),
        ("read with transpose=True.", "read with --transpose."),
        ("Pass header=True or header=False.", "Pass --header or --no-header."),
        ('pass missing="<0.01" to', "pass --missing '<0.01' to"),
        ('pass missing="-" to', "pass --missing=- to"),
        ('Pass decimal="," if', "Pass --decimal , if"),
        ("pass missing=, or kinds=.", "pass --missing, or --kinds."),
        ('pass signal="bold" (--signal bold) for', "pass --signal bold for"),
        ("two_cycles: expected 1", "--two-cycles: expected 1"),
    ],
)
def test_an_option_is_spelled_as_its_flag(message, expected):
    assert with_flags(message, OPTIONS) == expected


@pytest.mark.parametrize(
    "message", ['column "at time=True here" is', "in data/time=3.csv", "in time=3.csv", "pass other=True."]
)
def test_names_paths_and_unknown_options_are_left_alone(message):
    assert with_flags(message, OPTIONS) == message
