"""Greedy equivalence search: Chickering's insert and delete phases, and Hauser and Buehlmann's turning."""

import logging
from typing import NamedTuple

import numpy as np

from edgemark.discovery.linear.ges_moves import (
    DELETE,
    INSERT,
    MOST_CLIQUES,
    TURN,
    Judge,
    best_move,
    make_move,
)
from edgemark.discovery.linear.score import TIE, Fit, Price, scratch_for
from edgemark.errors import InputError
from edgemark.graph.knowledge import Constraints
from edgemark.graph.pdag import Pdag, completed, pdag_of
from edgemark.numerics.arrays import Bools, Floats, Index
from edgemark.numerics.compiled import kernel

_UNFINISHED, _FINISHED, _TOO_DENSE = 0, 1, 2
# Subjects x variables x parent sets that one kernel call may take on, so that Ctrl-C is heard.
_WORK_PER_CALL = 2_000_000


class _Agenda(NamedTuple):
    """No move into a node gains more than its `bound`, so only the highest needs to be scored again."""

    bound: Floats
    hope: Floats
    seen: Bools  # the arcs when the bounds were last brought up to date


def ges(fit: Fit, price: Price, constraints: Constraints, start: Bools | None = None) -> Bools:
    """The arcs of the class that GES ends in, from the DAG `start` or from the required edges."""
    allowed = constraints.allowed
    graph = pdag_of(completed(constraints.required if start is None else start, allowed))
    surcharge = (price.surcharge + price.surcharge.T) / 2
    judge = Judge(
        fit, price.cost, surcharge, allowed, constraints.required, *scratch_for(fit, len(price.cost))
    )
    # When subjects lack variables, gains come from different subjects and moves can go in circles.
    visited: set[tuple[int, int]] = set()
    while True:
        for phase in (INSERT, DELETE, TURN):
            agenda = _Agenda(np.full(len(allowed), np.inf), np.zeros(len(allowed)), graph.arc.copy())
            status = _UNFINISHED
            while status == _UNFINISHED:
                status = _advance(judge, graph, agenda, phase, _WORK_PER_CALL // (fit.present.size + 500))
                logging.getLogger("edgemark").info("Searching: %d edges", graph.degree.sum() // 2)
                state = (phase, hash(graph.arc.tobytes() + np.round(agenda.bound, 3).tobytes()))
                if state in visited:
                    return graph.arc
                visited.add(state)
            if status == _TOO_DENSE:
                raise InputError(
                    f"The graph grew too dense for GES: the undirected neighbours of one variable form more "
                    f'than {MOST_CLIQUES:,} cliques. Raise the penalty, or use the method "linear".'
                )


@kernel
def _advance(judge: Judge, graph: Pdag, agenda: _Agenda, phase: int, budget: int) -> int:
    """Make this phase's best move again and again, until about `budget` parent sets have been scored."""
    bound = agenda.bound
    chosen = np.empty(len(bound), np.bool_)
    while budget >= 0:
        y = np.argmax(bound)
        if bound[y] <= TIE:
            return _FINISHED
        move = best_move(judge, graph, phase, y, chosen)
        if move.scored > MOST_CLIQUES:
            return _TOO_DENSE
        budget -= move.scored
        bound[y], agenda.hope[y] = move.gain, move.hope
        if move.gain > TIE and np.argmax(bound) == y:
            make_move(graph, judge.allowed, phase, move.source, y, chosen)
            _raise_bounds(graph, agenda, move.source, y)
    return _UNFINISHED


@kernel
def _raise_bounds(graph: Pdag, agenda: _Agenda, x: Index, y: Index) -> None:
    """After a move between x and y, let every node whose moves may have improved be scored again."""
    arc, around, degree = graph
    bound, hope, seen = agenda
    upstream, stack, top = np.zeros(len(arc), np.bool_), np.empty(len(arc), np.int64), 0
    for a in range(len(arc)):
        lost_path = a in (x, y) and seen[a, x + y - a] and not arc[a, x + y - a]
        for i in range(degree[a]):
            b = around[a, i]
            if seen[a, b] != arc[a, b]:
                bound[a] = bound[b] = np.inf
                lost_path |= seen[a, b]
                seen[a, b] = arc[a, b]
            if a in (x, y) and arc[a, b]:
                bound[b] = np.inf
        if lost_path:
            upstream[a], stack[top] = True, a
            top += 1
    bound[x] = bound[y] = np.inf
    seen[x, y], seen[y, x] = arc[x, y], arc[y, x]
    # A path that stood in the way of a move from further up may be gone.
    while top:
        top -= 1
        node = stack[top]
        bound[node] = max(bound[node], hope[node])
        for i in range(degree[node]):
            other = around[node, i]
            if arc[other, node] and not upstream[other]:
                upstream[other], stack[top] = True, other
                top += 1
