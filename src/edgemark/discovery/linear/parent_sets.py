"""Parent sets, each scored once, and the grow-shrink walk among them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgemark.discovery.linear.score import TIE, Fit, deviance
from edgemark.numerics.arrays import Bools, Floats, Index, Ints
from edgemark.numerics.compiled import kernel, kernel_inlined
from edgemark.numerics.regression import Regression

NONE = -1

_ENTRY = np.dtype(
    [
        ("key", np.uint64),  # a hash of the node and its parents
        ("loss", np.float64),  # deviance, plus the cost of the parents
        ("start", np.uint32),  # members[start:split] are the parents,
        ("split", np.uint32),  # and members[split:stop] the nodes that would lower the loss
        ("stop", np.uint32),
        ("surplus", np.int32),  # the parent whose removal lowers the loss most, or NONE
    ]
)


class Scorer(NamedTuple):
    """What it takes to score a parent set."""

    fit: Fit
    cost: Floats  # of one more parent, by the number that a node has
    surcharge: Floats  # child x parent: a further cost, never negative; infinite where forbidden
    required: Bools  # child x parent
    room: Regression
    gains: Floats


class Memo(NamedTuple):
    """The parent sets scored so far. None depends on the order of the nodes."""

    table: Ints  # entry numbers by hash, with linear probing
    entries: NDArray[Any]
    members: Ints
    worth: NDArray[np.float32]  # the net gain of each member that is not a parent
    mentions: NDArray[np.uint64]  # each entry's members as a bit set
    keys: NDArray[np.uint64]  # a random word for each node as a parent, and one as a child
    used: Ints  # entries, members


def empty_memo(variables: int, entries: int) -> Memo:
    """Room for `entries` parent sets, a power of two. Pages that are never used cost no memory."""
    members = entries * min(variables, 128)
    return Memo(
        np.full(2 * entries, NONE, np.int32),
        np.empty(entries, _ENTRY),
        np.empty(members, np.uint16),
        np.empty(members, np.float32),
        np.empty((entries, (variables + 63) // 64), np.uint64),
        np.random.default_rng(0).bit_generator.random_raw((2, variables)),
        np.zeros(2, np.int64),
    )


@kernel_inlined
def is_full(memo: Memo) -> bool:
    return memo.used[0] == len(memo.entries) or memo.used[1] + memo.keys.shape[1] > len(memo.members)


@kernel_inlined
def mentions(bits: NDArray[np.uint64], entry: int, node: int) -> bool:
    """Whether the entry would change if `node` crossed its own node: as a parent, or as a wanted one."""
    return (bits[entry, node >> 6] >> np.uint64(node & 63)) & np.uint64(1) != 0


@kernel
def record(scorer: Scorer, memo: Memo, node: int, key: np.uint64, count: Index) -> int:
    """Score the `count` parents that lie just past the members in use, as a new entry."""
    fit, cost, surcharge, required, room, gains = scorer
    _, entries, members, worth, bits, _, used = memo
    number, start = used[0], used[1]
    stop = start + count
    last_cost = float(cost[count - 1] if count else cost[0])
    loss = deviance(fit, node, members[start:stop], count, last_cost, room, gains)
    surplus, saving = NONE, TIE
    for i in range(count):
        parent = members[start + i]
        loss += cost[i] + surcharge[node, parent]
        saved = last_cost + surcharge[node, parent] - gains[0, parent]
        if saved > saving and not required[node, parent]:
            surplus, saving = parent, saved
        gains[0, parent] = 0.0
    if surplus == NONE:
        price = cost[count] + TIE
        for x in range(gains.shape[1]):
            # Written every time and kept when it gains: a branch here would be mispredicted.
            members[stop], worth[stop] = x, gains[0, x] - surcharge[node, x]
            stop += gains[0, x] - surcharge[node, x] > price
    for word in range(bits.shape[1]):
        bits[number, word] = 0
    for i in range(start, stop):
        bits[number, members[i] >> 6] |= np.uint64(1) << np.uint64(members[i] & 63)
    entry = entries[number]
    entry["key"], entry["loss"], entry["surplus"] = key, loss, surplus
    entry["start"], entry["split"], entry["stop"] = start, start + count, stop
    used[0], used[1] = number + 1, stop
    return number


@kernel_inlined
def settle(scorer: Scorer, memo: Memo, place: Ints, node: int, number: int, toggle: Index) -> int:
    """From entry `number` with `toggle` added or removed, shrink and grow among the nodes placed earlier.

    Stops short if the memo fills.
    """
    table, entries, members, worth, _, keys, used = memo
    mask = np.uint64(len(table) - 1)
    while True:
        entry = entries[number]
        if toggle == NONE:
            toggle = entry["surplus"]
        if toggle == NONE:
            best, limit = np.float32(0), place[node]
            for i in range(entry["split"], entry["stop"]):
                offered = worth[i] * np.float32(place[members[i]] < limit)
                if offered > best:
                    toggle, best = members[i], offered
            if toggle == NONE:
                return number
        key = entry["key"] ^ keys[0, toggle]
        slot = key & mask
        while table[slot] != NONE and entries[table[slot]]["key"] != key:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] == NONE:
            if is_full(memo):
                return number
            count = np.int64(0)
            for i in range(entry["start"], entry["split"]):
                members[used[1] + count] = members[i]
                count += members[i] != toggle
            if count == entry["split"] - entry["start"]:
                members[used[1] + count] = toggle
                count += 1
            table[slot] = record(scorer, memo, node, key, count)
        number, toggle = table[slot], NONE
