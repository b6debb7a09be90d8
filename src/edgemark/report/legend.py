"""The key under a figure."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from edgemark.report.canvas import Canvas, text_size
from edgemark.report.strokes import NEGATIVE, POSITIVE, UNSIGNED, Link, full_strength, weight_of

_SIZE, _ROW_HEIGHT, _LEAST_WIDTH = 7.0, 12.0, 190.0
_MEANINGS = {
    "---": "direction undecided",
    "<->": "hidden common cause",
    "o->": "cause, or hidden common cause",
    "o-o": "both ends undecided",
}


class Key(NamedTuple):
    label: str
    mark: str
    colour: str
    weight: float


def draw_legend(
    canvas: Canvas, links: Sequence[Link], draw_sample: Callable[[float, float, Key], None], sample: float
) -> None:
    """Centre the keys under the drawing. `draw_sample(x, y, key)` fills `sample` points from x on."""
    centre, room = (canvas.low[0] + canvas.high[0]) / 2, max(canvas.high[0] - canvas.low[0], _LEAST_WIDTH)
    y = canvas.low[1] - 6

    def width(keys: Sequence[Key]) -> float:
        return sum(sample + text_size(key.label, _SIZE)[0] + 14 for key in keys) - 10

    rows: list[list[Key]] = []
    for group in _groups(links):
        if rows and width(rows[-1] + group) <= room:
            rows[-1] += group
        else:
            rows.append(group)
    for row in rows:
        x, y = centre - width(row) / 2, y - _ROW_HEIGHT
        canvas.include(np.array([[x, y - _SIZE / 2], [x + width(row), y]]))
        for key in row:
            draw_sample(x, y, key)
            canvas.text(x + sample + 4, y, key.label, _SIZE, va="center_baseline")
            x += width([key]) + 10


def _groups(links: Sequence[Link]) -> list[list[Key]]:
    """Keys for only what the figure holds, in groups that share a row."""
    colours, marks = {link.colour for link in links}, {link.edge.mark for link in links}
    signs = {POSITIVE: "positive", NEGATIVE: "negative"}
    groups = [[Key(label, "-->", colour, 0.35) for colour, label in signs.items() if colour in colours]]
    if any(np.isfinite(link.strength) for link in links):
        full = full_strength(links)
        levels = {f"strength {0.2 * full:.2g}": 0.2 * full, f"{0.8 * full:.2g}": 0.8 * full}
        groups.append([Key(label, "-->", UNSIGNED, weight_of(at, full)) for label, at in levels.items()])
    groups += [[Key(meaning, mark, UNSIGNED, 0.3)] for mark, meaning in _MEANINGS.items() if mark in marks]
    return [group for group in groups if group]
