"""The tuned search: annealing over orders of the nodes, by reinserting one node at a time."""

import logging
import math
from typing import NamedTuple

import numpy as np

from edgemark.discovery.linear.parent_sets import Scorer, empty_memo, is_full
from edgemark.discovery.linear.reinsertion import Ordering, choose_parents, reinsert, write_dag
from edgemark.discovery.linear.score import Fit, Price, scratch_for
from edgemark.graph.knowledge import Constraints
from edgemark.numerics.arrays import Bools, Floats, Ints
from edgemark.numerics.compiled import kernel
from edgemark.numerics.parallel import parallel_map

# Sweeps as (temperature, reach), both in costs of one parent. A short reach is cheap while the graph is poor.
Sweeps = tuple[tuple[float, float], ...]
_WARM_START: Sweeps = ((0.5, 3), (0.5, 3), (0.5, 5), (0.5, 5), (0.3, 8))
_REHEAT: Sweeps = ((3, 8), (2, 8), (1.5, 8), (1, 8), (0.7, 8), (0.5, 15), (0.3, 15))
# Just warm enough to choose at random among orders that score alike.
_COLD = (0.001, 8)
_COLD_START: Sweeps = ((0.001, 3), (0.001, 3), (0.001, 5), _COLD)
_MOST_COLD_SWEEPS = 50
_SAME_LOSS = 0.01
# Default effort starts no round after so many, or after this many subjects x variables x parent sets.
_MOST_ROUNDS, _WORK_BY_DEFAULT = 12, 30_000_000
# Subjects x variables x nodes that one kernel call may take on, so that Ctrl-C is heard.
_WORK_PER_CALL = 50_000


class Found(NamedTuple):
    loss: float
    dag: Bools
    order: Ints


def order_search(
    fit: Fit, price: Price, constraints: Constraints, *, effort: int | None, seed: int, jobs: int | None
) -> Found:
    """The best DAG that two chains find, from opposite orders. Every subject must have every variable.

    Each chain is reheated `effort` times. `None` goes on while they disagree and still improve, within
    a fixed amount of work.
    """
    subjects, size = fit.present.shape
    work = subjects * size**2
    cost = np.ascontiguousarray(price.cost[:, subjects])
    surcharge = np.ascontiguousarray(np.where(constraints.allowed, price.surcharge, np.inf).T)
    required = np.ascontiguousarray(constraints.required.T)
    tree = _spanning_order(np.einsum("sab,sab->ab", fit.correlations, fit.correlations))

    def chain(order: Ints, number: int) -> _Chain:
        scorer = Scorer(fit, cost, surcharge, required, *scratch_for(fit, len(cost)))
        return _Chain(scorer, _obeying(order, constraints.before), np.random.default_rng((seed, number)))

    def anneal(*tasks: tuple[_Chain, Sweeps]) -> list[Found]:
        return parallel_map(
            _Chain.anneal, tasks, jobs=jobs, seconds=2e-6 * work, label="Chains", in_place=True
        )

    # Leaves first does best on most graphs. Root first is right for trees, where heat only does harm.
    leaves_first, root_first = chain(tree[::-1], 0), chain(tree, 1)
    if effort == 0:
        found = leaves_first.anneal(_WARM_START)
        edges = np.count_nonzero(found.dag)
        if edges < 1.25 * size:
            return _better(found, root_first.anneal(_COLD_START))
        # A dense graph has more local optima, and a small one is cheap to reheat.
        return leaves_first.anneal(_REHEAT) if edges > 3 * size and work <= 100**2 else found
    first, second = anneal((leaves_first, _WARM_START), (root_first, _COLD_START))
    earlier = math.inf
    for _ in range(_MOST_ROUNDS if effort is None else effort):
        total, gap = first.loss + second.loss, abs(first.loss - second.loss)
        # Close together, chains that gain little are done. Far apart, one may yet break through.
        is_settled = gap < _SAME_LOSS or earlier - total + gap < 3 * leaves_first.unit
        is_spent = (leaves_first.scored + root_first.scored) * subjects * size > _WORK_BY_DEFAULT
        if effort is None and (is_settled or is_spent):
            break
        earlier = total
        first, second = anneal((leaves_first, _REHEAT), (root_first, _REHEAT))
    return _better(first, second)


def _better(first: Found, second: Found) -> Found:
    return second if second.loss < first.loss - _SAME_LOSS else first


class _Chain:
    """One walk through orders, which remembers the best graph that it has met."""

    def __init__(self, scorer: Scorer, order: Ints, rng: np.random.Generator) -> None:
        self.scorer, self.rng, self.size = scorer, rng, len(order)
        self.ordering = Ordering(order, 2 * np.argsort(order), np.empty_like(order))
        self.batch = max(_WORK_PER_CALL // scorer.fit.present.size, 1)
        # Each subject's noise repays 1 of a useless parent's cost.
        self.unit = max(scorer.cost[0] - len(scorer.fit.rows) + 1, 8.0)
        self.sweeps = self.scored = 0
        self.best = Found(math.inf, np.empty((0, 0), np.bool_), order)

    def anneal(self, sweeps: Sweeps) -> Found:
        """Make these sweeps, then cold ones until one gains nothing."""
        if not self.sweeps:
            self._start_memo(1 << min(math.ceil(math.log2(512 * self.size)), 18))
        for temperature, reach in sweeps:
            self._sweep(temperature, reach)
        for _ in range(_MOST_COLD_SWEEPS):
            if self._sweep(*_COLD) < 0.1:
                break
        return self.best

    def _sweep(self, temperature: float, reach: float) -> float:
        """Reinsert every node once, and return the fall in loss."""
        before = self._loss()
        for nodes in self._batches(self.rng.permutation(self.ordering.order)):
            known = self.memo.used[0]
            reinsert(
                self.scorer,
                self.memo,
                self.ordering,
                nodes,
                temperature * self.unit,
                reach * self.unit,
                self.rng,
            )
            self.scored += self.memo.used[0] - known
            if is_full(self.memo):
                self._start_memo(len(self.memo.entries))
        loss = self._loss()
        if loss < self.best.loss - _SAME_LOSS:
            dag = np.zeros((self.size, self.size), np.bool_)
            write_dag(self.memo, self.ordering.entry, dag)
            self.best = Found(loss, dag, self.ordering.order.copy())
        self.sweeps += 1
        logging.getLogger("edgemark").info("Searching: sweep %d", self.sweeps)
        return before - loss

    def _start_memo(self, entries: int) -> None:
        """Forget every parent set, and choose each node's parents again."""
        self.memo = empty_memo(self.size, entries)
        for nodes in self._batches(self.ordering.order):
            choose_parents(self.scorer, self.memo, self.ordering, nodes)
        if is_full(self.memo):
            self._start_memo(4 * entries)

    def _batches(self, nodes: Ints) -> list[Ints]:
        return [nodes[start : start + self.batch] for start in range(0, len(nodes), self.batch)]

    def _loss(self) -> float:
        return float(self.memo.entries["loss"][self.ordering.entry].sum())


def _obeying(order: Ints, before: Bools) -> Ints:
    """`order`, with nodes put off until all that must come before them have been placed."""
    placed: list[Ints] = []
    while len(order):
        waiting = np.logical_or.reduce(before[order])[order]
        placed.append(order[~waiting])
        order = order[waiting]
    return np.concatenate(placed)


@kernel
def _spanning_order(closeness: Floats) -> Ints:
    """The order in which Prim's algorithm grows the strongest tree, from the best-connected node."""
    size = len(closeness)
    order, pull = np.empty(size, np.int64), np.zeros(size)
    for a in range(size):
        for b in range(size):
            pull[a] += closeness[a, b]
    for index in range(size):
        node = 0
        for other in range(size):
            if pull[other] > pull[node] + 1e-9:
                node = other
        order[index], pull[node] = node, -1.0
        for other in range(size):
            if pull[other] >= 0:
                pull[other] = max(pull[other] if index else 0.0, closeness[node, other])
    return order
