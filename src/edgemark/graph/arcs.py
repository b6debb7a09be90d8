"""Edges to and from the arc matrices of `pdag`, which is imported late since it needs numba."""

from collections.abc import Sequence

import numpy as np

from edgemark.errors import InputError
from edgemark.graph.edges import Edge
from edgemark.numerics.arrays import Bools


def arcs_of(names: Sequence[str], edges: Sequence[Edge]) -> Bools:
    place = {name: i for i, name in enumerate(names)}
    arc = np.zeros((len(names), len(names)), np.bool_)
    for edge in edges:
        if edge.mark not in ("-->", "---"):
            raise InputError(f"Arcs hold only --> and --- edges, found {edge}. Use the graph's edges.")
        arc[place[edge.source], place[edge.target]] = True
        if edge.mark == "---":
            arc[place[edge.target], place[edge.source]] = True
    return arc


def rows_of(names: Sequence[str], arc: Bools, two_cycles: Bools | None = None) -> list[tuple[str, str, str]]:
    """(source, mark, target) for each edge, in no set order."""
    if arc.shape != (len(names), len(names)):
        raise InputError(f"Expected one row and column of arcs for each of {len(names)} names: {arc.shape}.")
    sources, targets = np.divmod(np.flatnonzero(arc), len(names))
    undirected = arc[targets, sources].astype(np.bool_)
    if two_cycles is not None:
        undirected &= ~(two_cycles[sources, targets] | two_cycles[targets, sources])
    return [
        (names[a], "---" if both else "-->", names[b])
        for a, b, both in zip(sources.tolist(), targets.tolist(), undirected.tolist(), strict=True)
        if a <= b or not both
    ]


def member_dag(names: Sequence[str], edges: Sequence[Edge]) -> list[Edge] | None:
    """A DAG with these arrows, adjacencies and unshielded colliders, if there is one."""
    from edgemark.graph.pdag import member

    ordered = sorted(names)
    dag = member(arcs_of(ordered, edges))
    return None if dag is None else [Edge(*row) for row in rows_of(ordered, dag)]


def cpdag_of(names: Sequence[str], dag_edges: Sequence[Edge]) -> list[Edge]:
    from edgemark.graph.pdag import completed

    ordered = sorted(names)
    return [Edge(*row) for row in rows_of(ordered, completed(arcs_of(ordered, dag_edges)))]
