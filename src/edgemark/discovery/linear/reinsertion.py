"""An order of the nodes with each one's parents, and the move that changes it."""

import math
from typing import NamedTuple

import numpy as np

from edgemark.discovery.linear.parent_sets import NONE, Memo, Scorer, is_full, mentions, record, settle
from edgemark.numerics.arrays import Bools, Ints
from edgemark.numerics.compiled import kernel


class Ordering(NamedTuple):
    """Each node's entry holds parents from earlier in `order` that no addition or removal improves."""

    order: Ints
    place: Ints  # twice the node's index in `order`, so that an odd place lies between two nodes
    entry: Ints  # the node's parent set in the memo


@kernel
def choose_parents(scorer: Scorer, memo: Memo, ordering: Ordering, nodes: Ints) -> None:
    """Grow the parents of `nodes` afresh, from those that are required."""
    for node in nodes:
        if is_full(memo):
            return
        key, count = memo.keys[1, node], np.int64(0)
        for parent in range(len(ordering.order)):
            if scorer.required[node, parent]:
                memo.members[memo.used[1] + count] = parent
                key ^= memo.keys[0, parent]
                count += 1
        first = record(scorer, memo, node, key, count)
        ordering.entry[node] = settle(scorer, memo, ordering.place, node, first, np.int64(NONE))


@kernel
def reinsert(
    scorer: Scorer,
    memo: Memo,
    ordering: Ordering,
    nodes: Ints,
    temperature: float,
    reach: float,
    rng: np.random.Generator,
) -> None:
    """Slide each of `nodes` both ways along the order, and leave it at a place of low loss.

    A stretch of places with the same parent sets is drawn with probability proportional to
    exp(-loss / temperature). A slide ends once the loss is `reach` above the lowest seen.
    """
    order, place, entry = ordering
    entries, bits, required = memo.entries, memo.mentions, scorer.required
    once_passed = np.empty(len(order), np.int64)
    for node in nodes:
        home = place[node] // 2
        best, first, last = entry[node], home, home
        best_draw, lowest = temperature * math.log(-math.log(rng.random())), 0.0
        for step in (-1, 1):
            own, change, in_best = entry[node], 0.0, first <= home <= last
            for index in range(home + step, -1 if step < 0 else len(order), step):
                other = order[index]
                theirs = entry[other]
                alters_own, alters_theirs = mentions(bits, own, other), mentions(bits, theirs, node)
                if alters_own or alters_theirs:
                    if required[node, other] or required[other, node]:
                        break
                    place[node] = 2 * index + step
                    change -= entries[own]["loss"] + entries[theirs]["loss"]
                    if alters_own:
                        own = settle(scorer, memo, place, node, own, other if step < 0 else NONE)
                    if alters_theirs:
                        theirs = settle(scorer, memo, place, other, theirs, node if step > 0 else NONE)
                    change += entries[own]["loss"] + entries[theirs]["loss"]
                    if change > lowest + reach or is_full(memo):
                        break
                    lowest = min(lowest, change)
                    draw = change + temperature * math.log(-math.log(rng.random()))
                    in_best = draw < best_draw
                    if in_best:
                        best, best_draw, first, last = own, draw, index, index
                elif in_best:
                    first, last = min(first, index), max(last, index)
                once_passed[index] = theirs
        target = first + int(rng.random() * (last - first + 1))
        step = 1 if target > home else -1
        for index in range(home, target, step):
            other = order[index + step]
            order[index], place[other], entry[other] = other, 2 * index, once_passed[index + step]
        order[target], place[node], entry[node] = node, 2 * target, best


@kernel
def write_dag(memo: Memo, entry: Ints, dag: Bools) -> None:
    for node in range(len(entry)):
        parents = memo.entries[entry[node]]
        for i in range(parents["start"], parents["split"]):
            dag[memo.members[i], node] = True
