"""Partially directed graphs as arrays: Meek's rules, equivalence classes and their member DAGs."""

from typing import NamedTuple

import numpy as np

from edgemark.numerics.arrays import Bools, Ints
from edgemark.numerics.compiled import kernel


class Pdag(NamedTuple):
    """`arc[a, b]` alone is a -> b; with `arc[b, a]` the edge is undirected.

    `around[a, :degree[a]]` lists the nodes adjacent to a.
    """

    arc: Bools
    around: Ints
    degree: Ints


def pdag_of(arc: Bools) -> Pdag:
    """A graph with a copy of these arcs."""
    adjacent = arc | arc.T
    degree = adjacent.sum(axis=1)
    around = np.empty(arc.shape, np.uint32)
    around[np.arange(len(arc)) < degree[:, None]] = np.flatnonzero(adjacent) % len(arc)
    return Pdag(np.array(arc, order="C"), around, degree)


def completed(dag: Bools, allowed: Bools | None = None) -> Bools:
    """The arcs of the DAG's equivalence class: its CPDAG, or the part of it with `allowed` arrows only."""
    graph = pdag_of(dag)
    complete(graph, np.ones(dag.shape, np.bool_) if allowed is None else allowed)
    return graph.arc


def member(arc: Bools) -> Bools | None:
    """A DAG with these arrows, adjacencies and unshielded colliders, if there is one."""
    graph = pdag_of(arc)
    return graph.arc if extend(graph) else None


@kernel
def complete(graph: Pdag, allowed: Bools) -> None:
    """Keep only the arrows that unshielded colliders, `allowed` and Meek's rules imply."""
    arc, around, degree = graph
    parents = np.empty(len(arc), np.uint32)
    for child in range(len(arc)):
        count = 0
        for i in range(degree[child]):
            if not arc[child, around[child, i]]:
                parents[count] = around[child, i]
                count += 1
        for i in range(count):
            parent = parents[i]
            compelled = not allowed[child, parent]
            for j in range(count):
                compelled |= i != j and not (arc[parent, parents[j]] or arc[parents[j], parent])
            arc[child, parent] = not compelled
    close(graph)


@kernel
def close(graph: Pdag) -> None:
    """Apply Meek's four rules until none fires."""
    arc, around, degree = graph
    changed = True
    while changed:
        changed = False
        for a in range(len(arc)):
            for i in range(degree[a]):
                b = around[a, i]
                if arc[a, b] and arc[b, a] and _is_implied(graph, np.uint32(a), b):
                    arc[b, a] = False
                    changed = True


@kernel
def _is_implied(graph: Pdag, a: np.uint32, b: np.uint32) -> bool:
    """Whether b -> a in place of a - b would force a cycle or a new unshielded collider."""
    arc, around, degree = graph
    for i in range(degree[a]):
        c = around[a, i]
        if c == b:
            continue
        c_apart_from_b = not (arc[c, b] or arc[b, c])
        if c_apart_from_b and not arc[a, c]:
            return True  # rule 1: c -> a - b
        if not arc[c, b] or arc[b, c]:
            continue
        if not arc[c, a]:
            return True  # rule 2: a -> c -> b
        for j in range(degree[a]):
            e = around[a, j]
            if e in (b, c) or not (arc[a, e] and arc[e, a]):
                continue
            if arc[a, c] and arc[e, b] and not (arc[b, e] or arc[e, c] or arc[c, e]):
                return True  # rule 3: a - c -> b and a - e -> b, with c and e apart
            if arc[e, c] and not (arc[c, e] or arc[e, b] or arc[b, e]):
                return True  # rule 4: a - e -> c -> b, with e and b apart
    return False


@kernel
def extend(graph: Pdag) -> bool:
    """Direct every edge with no cycle and no new unshielded collider (Dor and Tarsi), if possible."""
    arc, around, degree = graph
    left = np.ones(len(arc), np.bool_)
    remaining, progressed = len(arc), True
    while progressed:
        progressed = False
        for node in range(len(arc)):
            if left[node] and _can_be_last(graph, node, left):
                for i in range(degree[node]):
                    if left[around[node, i]]:
                        arc[node, around[node, i]] = False
                left[node] = False
                remaining -= 1
                progressed = True
    return remaining == 0


@kernel
def _can_be_last(graph: Pdag, node: int, left: Bools) -> bool:
    """Among the nodes left: it has no child, and each undirected neighbour touches all its others."""
    arc, around, degree = graph
    for i in range(degree[node]):
        a = around[node, i]
        if not left[a] or not arc[node, a]:
            continue
        if not arc[a, node]:
            return False
        for j in range(degree[node]):
            b = around[node, j]
            if left[b] and a != b and not (arc[a, b] or arc[b, a]):
                return False
    return True
