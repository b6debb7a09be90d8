"""The course of each edge in a diagram: straight if it can be, else an arc around the boxes in its way."""

from collections.abc import Sequence

import numpy as np

from edgemark.numerics.arrays import Floats

CORNER = 7.0  # the radius of a box's corners
_STEPS = np.linspace(0, 1, 240)[:, None]
# How far an arc's middle lies to the left of the straight line, in points; the likeliest first.
_BENDS = (0, *(side * bend for bend in range(7, 100, 7) for side in (1, -1)))
_TWO_CYCLE_BENDS = range(7, 100, 7)
_CLEARANCE, _TOO_CLOSE = 3.0, 4.0


def routes(pairs: Sequence[tuple[int, int]], centres: Floats, sizes: Floats) -> list[Floats] | None:
    """Points from border to border for each (source, target); None if one cannot clear the other boxes."""
    paths: dict[tuple[int, int], Floats] = {}
    taken = np.zeros((0, 2))
    for pair in sorted(pairs, key=lambda pair: np.hypot(*(centres[pair[0]] - centres[pair[1]]))):
        clear = {}
        for bend in _TWO_CYCLE_BENDS if pair[::-1] in pairs else _BENDS:
            if (path := _arc(pair, bend, centres, sizes)) is not None:
                clear[bend] = path
            if 0 in clear or len(clear) == 4:
                break
        if not clear:
            return None
        costs = {bend: abs(bend) + 2 * _crowded_length(path, taken) for bend, path in clear.items()}
        paths[pair] = clear[min(costs, key=costs.__getitem__)]
        taken = np.vstack([taken, paths[pair][::4]])
    return [paths[pair] for pair in pairs]


def _arc(pair: tuple[int, int], bend: int, centres: Floats, sizes: Floats) -> Floats | None:
    start, end = centres[list(pair)]
    left = np.array([start[1] - end[1], end[0] - start[0]]) / np.hypot(*(end - start))
    path = start + _STEPS * (end - start) + 4 * _STEPS * (1 - _STEPS) * bend * left
    beyond = np.maximum(abs(path[:, None] - centres) - (sizes / 2 - CORNER), 0)
    to_border = np.hypot(beyond[..., 0], beyond[..., 1]) - CORNER
    if (np.delete(to_border, pair, axis=1) < _CLEARANCE).any():
        return None
    return path[(to_border[:, pair] > 0.8).all(axis=1)]


def _crowded_length(path: Floats, taken: Floats) -> float:
    """How much of the path runs so near to earlier ones that they would merge."""
    points = path[::4]
    near = (abs(points[:, :1] - taken[:, 0]) < _TOO_CLOSE) & (abs(points[:, 1:] - taken[:, 1]) < _TOO_CLOSE)
    return near.any(axis=1).mean() * np.hypot(*(path[-1] - path[0]))
