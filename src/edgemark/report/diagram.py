"""A graph as named boxes joined by lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.patches import FancyBboxPatch

from edgemark.graph.graph import Graph
from edgemark.numerics.arrays import Floats
from edgemark.report.canvas import Canvas, text_size
from edgemark.report.layout import positions
from edgemark.report.legend import Key, draw_legend
from edgemark.report.routes import CORNER, routes
from edgemark.report.strokes import Link, draw_stroke, full_strength, weight_of

# Past either of these a diagram is a tangle.
_MOST_NODES, _MOST_EDGES = 40, 90
_TEXT_SIZE, _LINE_LENGTH = 9.0, 14
_PADDING, _LEAST_BOX = (12.0, 8.0), (24.0, 20.0)
_SAMPLE_LENGTH = 25.0


class Diagram(NamedTuple):
    """The plan of a drawing, in points."""

    names: list[str]  # the variables that have an edge
    centres: Floats
    paths: list[Floats]  # one for each of the graph's edges
    unconnected: list[str]


def plan_diagram(graph: Graph) -> Diagram | None:
    """None if the graph is too large, or if an edge would have to pass behind a box."""
    if len(graph.names) > _MOST_NODES or len(graph.edges) > _MOST_EDGES:
        return None
    names = sorted({name for a, _, b in graph.edges for name in (a, b)})
    unconnected = sorted(set(graph.names).difference(names))
    if not names:
        return Diagram([], np.zeros((0, 2)), [], unconnected)
    sizes = np.array([box_size(name) for name in names])
    centres = positions(names, graph.edges, sizes)
    pairs = [(names.index(a), names.index(b)) for a, _, b in graph.edges]
    for spread in (1, 1.2, 1.5):
        if paths := routes(pairs, spread * centres, sizes):
            return Diagram(names, spread * centres, paths, unconnected)
    return None


def draw_diagram(canvas: Canvas, diagram: Diagram, links: Sequence[Link]) -> None:
    for name, centre in zip(diagram.names, diagram.centres, strict=True):
        _draw_box(canvas, name, centre)
    full = full_strength(links)
    for link, path in zip(links, diagram.paths, strict=True):
        draw_stroke(canvas, path, link.edge.mark, link.colour, weight_of(link.strength, full))
    if not diagram.names:
        canvas.include(np.zeros((1, 2)))
    if diagram.unconnected:
        _draw_unconnected(canvas, diagram.unconnected)

    def draw_sample(x: float, y: float, key: Key) -> None:
        draw_stroke(canvas, np.array([[x, y], [x + _SAMPLE_LENGTH, y]]), key.mark, key.colour, key.weight)

    draw_legend(canvas, links, draw_sample, _SAMPLE_LENGTH)


def box_size(name: str) -> Floats:
    return np.maximum(np.add(text_size(_wrapped(name), _TEXT_SIZE), _PADDING), _LEAST_BOX)


def _wrapped(name: str) -> str:
    """The name on short lines, broken only after a blank, an underscore or a hyphen."""
    lines: list[str] = []
    for piece in re.split(r"(?<=[ _-])", " ".join(name.split())):
        if lines and len(lines[-1] + piece.rstrip()) <= _LINE_LENGTH:
            lines[-1] += piece
        else:
            lines.append(piece)
    return "\n".join(line.strip() for line in lines)


def _draw_box(canvas: Canvas, name: str, centre: Floats) -> None:
    size = box_size(name)
    corner, shape = centre - size / 2, f"round,pad=0,rounding_size={CORNER}"
    box = FancyBboxPatch(tuple(corner), size[0], size[1], shape, fc="#F4F4F2", ec="#666666", lw=0.7)
    canvas.axes.add_artist(box)
    canvas.text(centre[0], centre[1], _wrapped(name), _TEXT_SIZE, ha="center", va="center")
    canvas.include(np.array([corner, corner + size]))


def _draw_unconnected(canvas: Canvas, names: Sequence[str]) -> None:
    """Variables with no edge, in centred rows under the rest."""
    pitch = np.max([box_size(name) for name in names], axis=0) + 8
    middle, top = (canvas.low[0] + canvas.high[0]) / 2, canvas.low[1] - 12
    per_row = max(int((canvas.high[0] - canvas.low[0]) / pitch[0]), int(np.ceil(np.sqrt(len(names)))), 3)
    for i, name in enumerate(names):
        row, column = divmod(i, per_row)
        in_row = min(per_row, len(names) - row * per_row)
        _draw_box(canvas, name, np.array([middle, top]) + pitch * [column - (in_row - 1) / 2, -row - 0.5])
