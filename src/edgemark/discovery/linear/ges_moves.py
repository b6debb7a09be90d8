"""The moves of greedy equivalence search: finding a node's best, and making it.

Every move picks a member of the class in which a node y has as parents its own and a clique of its
undirected neighbours. It then inserts x -> y, deletes x -> y, or turns y -> x round.
"""

from typing import NamedTuple

import numpy as np

from edgemark.discovery.linear.score import TIE, Fit, deviance, has_family
from edgemark.graph.pdag import Pdag, complete, extend
from edgemark.numerics.arrays import Bools, Floats, Index, Ints
from edgemark.numerics.compiled import kernel
from edgemark.numerics.regression import Regression

INSERT, DELETE, TURN = 0, 1, 2
MOST_CLIQUES = 20_000


class Judge(NamedTuple):
    """What it takes to score a move."""

    fit: Fit
    cost: Floats
    surcharge: Floats  # symmetric, so that equivalent graphs score alike
    allowed: Bools
    required: Bools
    room: Regression
    gains: Floats


class Move(NamedTuple):
    gain: float
    hope: float  # the best gain had no path stood in the way
    source: int
    scored: int  # parent sets that it took to find


@kernel
def best_move(judge: Judge, graph: Pdag, phase: int, y: Index, chosen: Bools) -> Move:
    """The best valid move of this phase into y. `chosen` marks the parents that y has before it."""
    arc, around, degree = graph
    size = len(arc)
    parents, neighbours = np.empty(size, np.int64), np.empty(size, np.int64)
    is_parent, net = np.zeros(size, np.bool_), np.empty(size)
    count, free = np.int64(0), 0
    for i in range(degree[y]):
        other = around[y, i]
        if not arc[y, other]:
            parents[count], is_parent[other] = other, True
            count += 1
        elif arc[other, y]:
            neighbours[free] = other
            free += 1
    own, picks = count, np.empty(free + 1, np.int64)
    gain, hope, source, scored = TIE, TIE, -1, 0
    while scored <= MOST_CLIQUES:
        scored += 1
        if count < len(judge.cost) and _can_be_parents(graph, y, is_parent):
            _gains_of_moves(judge, graph, phase, y, parents, count, is_parent, net)
            reached = np.zeros(0, np.bool_)
            for x in range(size):
                if net[x] > gain:
                    hope = max(hope, net[x])
                    if phase == INSERT and not len(reached):
                        reached = _reached(graph, y, is_parent, np.int64(-1))
                    if (phase == INSERT and reached[x]) or (
                        phase == TURN and not _can_turn(graph, x, y, is_parent)
                    ):
                        continue
                    gain, source = net[x], x
                    for other in range(size):
                        chosen[other] = is_parent[other]
        # Depth first to the next clique of neighbours.
        pick = picks[count - own - 1] + 1 if count > own else 0
        while pick == free or not _touches_all(arc, neighbours[pick], parents, own, count):
            if pick == free:
                if count == own:
                    return Move(gain, hope, source, scored)
                count -= 1
                pick, is_parent[parents[count]] = picks[count - own], False
            pick += 1
        picks[count - own], parents[count], is_parent[neighbours[pick]] = pick, neighbours[pick], True
        count += 1
    return Move(gain, hope, source, scored)


@kernel
def make_move(graph: Pdag, allowed: Bools, phase: int, x: Index, y: Index, is_parent: Bools) -> None:
    arc, around, degree = graph
    _direct_edges(graph, y, is_parent)
    if phase == INSERT:
        around[x, degree[x]], around[y, degree[y]] = y, x
        degree[x] += 1
        degree[y] += 1
    elif phase == DELETE:
        for a, b in ((x, y), (y, x)):
            degree[a] -= 1
            for i in range(degree[a]):
                if around[a, i] == b:
                    around[a, i] = around[a, degree[a]]
        for i in range(degree[y]):
            if arc[y, around[y, i]]:
                arc[around[y, i], x] = False
    else:
        _direct_edges(graph, x, is_parent)
    arc[x, y], arc[y, x] = phase != DELETE, False
    complete(graph, allowed)


@kernel
def _gains_of_moves(
    judge: Judge,
    graph: Pdag,
    phase: int,
    y: Index,
    parents: Ints,
    count: Index,
    is_parent: Bools,
    net: Floats,
) -> None:
    """`net[x]` becomes the gain of the move between x and y, or 0 where there is none."""
    arc, around, degree = graph
    _net_gains(judge, y, parents, count, is_parent, net)
    for x in range(len(arc)):
        if phase == INSERT:
            possible = judge.allowed[x, y] and not (arc[x, y] or arc[y, x])
        elif phase == DELETE:
            possible = is_parent[x] and not judge.required[x, y]
            net[x] = -net[x]
        else:
            possible = arc[y, x] and not is_parent[x] and judge.allowed[x, y]
        if not possible:
            net[x] = 0.0
        elif phase == TURN:
            net[x] -= _worth_of_parent(judge, graph, x, y, is_parent)
    for i in range(degree[y] if phase == INSERT else 0):
        # An undirected neighbour of y that touches x must be in the clique.
        outside = around[y, i]
        if arc[outside, y] and not is_parent[outside]:
            for j in range(degree[outside]):
                net[around[outside, j]] = 0.0


@kernel
def _net_gains(judge: Judge, y: Index, parents: Ints, count: Index, is_parent: Bools, net: Floats) -> None:
    """What each x is worth as a parent of y, less its cost, over the subjects that have x, y and the rest."""
    present, cost = judge.fit.present, judge.cost
    deviance(judge.fit, y, parents, count, 0.0, judge.room, judge.gains)
    subjects = np.zeros(len(net), np.int64)
    for s in range(len(present)):
        if has_family(present, s, y, parents, count):
            for x in range(len(net)):
                subjects[x] += present[s, x]
    for x in range(len(net)):
        net[x] = judge.gains[0, x] - cost[count - is_parent[x], subjects[x]] - judge.surcharge[y, x]


@kernel
def _worth_of_parent(judge: Judge, graph: Pdag, x: Index, y: Index, is_parent_of_y: Bools) -> float:
    """What y is worth as a parent of x, when x has as few parents as y's allow."""
    arc, around, degree = graph
    parents, is_parent, net = np.empty(degree[x], np.int64), np.zeros(len(arc), np.bool_), np.empty(len(arc))
    count, shared = np.int64(0), 0
    for i in range(degree[x]):
        other = around[x, i]
        if other == y or is_parent_of_y[other] or not arc[x, other]:
            parents[count], is_parent[other] = other, True
            count += 1
            shared += is_parent_of_y[other]
    # With the same parents at both ends, turning gives the same class, and any gain is rounding error.
    if count >= len(judge.cost) or shared == count - 1 == np.count_nonzero(is_parent_of_y):
        return np.inf
    _net_gains(judge, x, parents, count, is_parent, net)
    return net[y]


@kernel
def _touches_all(arc: Bools, node: Index, nodes: Ints, start: Index, stop: Index) -> bool:
    touches = True
    for i in range(start, stop):
        touches &= arc[node, nodes[i]] or arc[nodes[i], node]
    return touches


@kernel
def _can_be_parents(graph: Pdag, y: Index, is_parent: Bools) -> bool:
    """False if a would-be child of y points at a would-be parent, as only knowledge can arrange."""
    arc, around, degree = graph
    for i in range(degree[y]):
        parent = around[y, i]
        for j in range(degree[y] if is_parent[parent] and arc[y, parent] else 0):
            child = around[y, j]
            if not is_parent[child] and arc[child, parent] and not arc[parent, child]:
                return False
    return True


@kernel
def _direct_edges(graph: Pdag, node: Index, is_parent: Bools) -> None:
    """Point each undirected edge at `node` if its other end is marked, and otherwise away."""
    arc, around, degree = graph
    for i in range(degree[node]):
        other = around[node, i]
        if arc[node, other] and arc[other, node]:
            arc[other, node], arc[node, other] = is_parent[other], not is_parent[other]


@kernel
def _reached(graph: Pdag, y: Index, blocked: Bools, not_directly: Index) -> Bools:
    """The ends of semi-directed paths from y that avoid `blocked` and the edge to `not_directly`."""
    arc, around, degree = graph
    reached, stack, top = np.zeros(len(arc), np.bool_), np.empty(len(arc), np.int64), 1
    stack[0], reached[y] = y, True
    while top:
        top -= 1
        node = stack[top]
        for i in range(degree[node]):
            other = around[node, i]
            if arc[node, other] and not (
                reached[other] or blocked[other] or (node == y and other == not_directly)
            ):
                reached[other], stack[top] = True, other
                top += 1
    return reached


@kernel
def _can_turn(graph: Pdag, x: Index, y: Index, is_parent: Bools) -> bool:
    """Whether the class has the member that the move starts from, and turning makes no cycle in it."""
    trial = Pdag(graph.arc.copy(), graph.around, graph.degree)
    _direct_edges(trial, y, is_parent)
    _direct_edges(trial, x, is_parent)
    return extend(trial) and not _reached(trial, y, is_parent, x)[x]
