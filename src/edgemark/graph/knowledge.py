"""What is known about a graph before the data are seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from edgemark.errors import InputError, listed, unknown_name
from edgemark.graph.graph import Graph
from edgemark.graph.paths import find_cycle, spelled_path
from edgemark.numerics.arrays import Bools

Pair = tuple[str, str]


class Constraints(NamedTuple):
    """Knowledge as variable x variable arrays."""

    allowed: Bools  # a -> b may be drawn; never against `before`
    required: Bools  # a -> b must be drawn
    before: Bools  # a precedes b in any causal order; acyclic, but not transitively closed


@dataclass(frozen=True, init=False, repr=False)
class Knowledge:
    """Background knowledge. Contradictions are refused at once.

    `tiers` lists groups of names, earliest first: no variable causes one in an earlier tier, and a
    variable in no tier is free. `required` and `forbidden` list (cause, effect) pairs; a required edge
    rules out its reverse. `no_edge` lists pairs that share no edge of any kind.
    """

    tiers: tuple[tuple[str, ...], ...]
    required: tuple[Pair, ...]
    forbidden: tuple[Pair, ...]
    no_edge: tuple[Pair, ...]

    def __init__(
        self,
        *,
        tiers: Iterable[str | Iterable[str]] | None = None,
        required: Iterable[Sequence[str]] | None = None,
        forbidden: Iterable[Sequence[str]] | None = None,
        no_edge: Iterable[Sequence[str]] | None = None,
    ) -> None:
        object.__setattr__(self, "tiers", _tiers(tiers))
        object.__setattr__(self, "required", _pairs(required, "required"))
        object.__setattr__(self, "forbidden", _pairs(forbidden, "forbidden"))
        apart = {(min(pair), max(pair)) for pair in _pairs(no_edge, "no_edge")}
        object.__setattr__(self, "no_edge", tuple(sorted(apart)))
        if self.required:
            self._refuse_required_but_ruled_out()
            self._refuse_circular_order((), ())

    def constraints(self, names: Sequence[str], exogenous: Iterable[str] = ()) -> Constraints:
        """The arrays, in the order of `names`. An exogenous variable has no cause among the others."""
        size = len(names)
        allowed = np.ones((size, size), np.bool_)
        allowed.flat[:: size + 1] = False
        required, before = np.zeros((size, size), np.bool_), np.zeros((size, size), np.bool_)
        exogenous = sorted_names(exogenous)
        if not (self or exogenous):
            return Constraints(allowed, required, before)
        self.check_names(names, exogenous)
        self._refuse_causes_of(exogenous, names)

        place = {name: i for i, name in enumerate(names)}
        for a, b in self.required:
            required[place[a], place[b]] = before[place[a], place[b]] = True
        for a, b in chain(self.forbidden, self.no_edge, (pair[::-1] for pair in self.no_edge)):
            allowed[place[a], place[b]] = False
        tier_of = np.full(size, np.nan)  # NaN is neither earlier nor later than any tier
        for number, tier in enumerate(self.tiers):
            tier_of[[place[name] for name in tier]] = number
        is_exogenous = np.zeros(size, np.bool_)
        is_exogenous[[place[name] for name in exogenous]] = True
        before |= (tier_of[:, None] < tier_of) | (is_exogenous[:, None] & ~is_exogenous)
        allowed &= ~before.T & ~is_exogenous
        return Constraints(allowed, required, before)

    def violations(self, graph: Graph, exogenous: Iterable[str] = ()) -> list[str]:
        """What `graph` disobeys, in sentences. An edge that leaves a ruled-out direction open counts."""
        allowed = self.constraints(graph.names, exogenous).allowed
        place = {name: i for i, name in enumerate(graph.names)}
        drawn, apart = set(graph.edges), set(self.no_edge)
        found = [
            f"The required edge {spelled_path((a, b))} is missing."
            for a, b in self.required
            if (a, "-->", b) not in drawn
        ]
        for edge in graph.edges:
            a, mark, b = edge
            if (a, b) in apart or (b, a) in apart:
                found.append(f"The edge {edge} joins variables that are known to have no edge.")
            elif mark != "<->" and not allowed[place[a], place[b]]:
                found.append(f'The graph has {edge}, but "{a}" may not cause "{b}".')
            elif mark in ("---", "o-o") and not allowed[place[b], place[a]]:
                found.append(f'The graph has {edge}, but "{b}" may not cause "{a}".')
        return found

    def check_names(self, names: Sequence[str], exogenous: Sequence[str] = ()) -> None:
        """Refuse a name that is not among `names`, suggesting the nearest."""
        known = set(names)
        parts = {f"Knowledge, {part}": groups for part, groups in vars(self).items()}
        for where, groups in (parts | {"exogenous": [exogenous]}).items():
            for name in chain.from_iterable(groups):
                if name not in known:
                    raise unknown_name(name, names, where)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, from which `Knowledge(**data)` makes an equal object."""
        return {part: [list(group) for group in groups] for part, groups in vars(self).items()}

    def _refuse_required_but_ruled_out(self) -> None:
        forbidden, apart = set(self.forbidden), set(self.no_edge)
        for a, b in self.required:
            if (a, b) in forbidden or (min(a, b), max(a, b)) in apart:
                other = "forbidden" if (a, b) in forbidden else "listed under no_edge"
                raise InputError(f"Knowledge: {spelled_path((a, b))} is both required and {other}. Keep one.")

    def _refuse_causes_of(self, exogenous: Sequence[str], names: Sequence[str]) -> None:
        for a, b in self.required:
            if b in exogenous:
                raise InputError(
                    f'Knowledge: {spelled_path((a, b))} is required, but "{b}" is exogenous. Keep one.'
                )
        if exogenous and self.tiers:
            self._refuse_circular_order(exogenous, sorted(set(names).difference(exogenous)))

    def _refuse_circular_order(self, exogenous: Sequence[str], others: Sequence[str]) -> None:
        # One numbered gate between two groups of names stands for all the pairs between them.
        gates = [(exogenous, others), *pairwise(self.tiers)]
        arrows: list[tuple[str | int, str | int]] = list(self.required)
        for gate, (earlier, later) in enumerate(gates):
            arrows += [(name, gate) for name in earlier] + [(gate, name) for name in later]
        ring = find_cycle(arrows)[:-1]
        if not ring:
            return
        if all(isinstance(step, str) for step in ring):
            cycle = spelled_path(map(str, [*ring, ring[0]]))
            raise InputError(f"Knowledge: the required edges form a cycle, {cycle}. Remove one of them.")
        claims = []
        for a, via, b in zip(ring, ring[1:] + ring[:1], ring[2:] + ring[:2], strict=True):
            if isinstance(a, int):
                continue
            if isinstance(via, str):
                claims.append(f"{spelled_path((a, via))} is required")
            elif via == 0:
                claims.append(f'"{a}" is exogenous, so comes before "{b}"')
            else:
                claims.append(f'"{a}" is in an earlier tier than "{b}"')
        raise InputError(f"Knowledge: these contradict each other: {'; '.join(claims)}. Change one of them.")

    def __bool__(self) -> bool:
        return bool(self.tiers or self.required or self.forbidden or self.no_edge)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(groups)} {part}" for part, groups in vars(self).items() if groups)
        return f"<Knowledge: {counts or 'none'}>"


def sorted_names(given: object) -> tuple[str, ...]:
    """One name or several, sorted."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(sorted(set(map(str, several))))


def _tiers(given: Iterable[str | Iterable[str]] | None) -> tuple[tuple[str, ...], ...]:
    if given is None:
        return ()
    if isinstance(given, str | dict | set | frozenset) or not isinstance(given, Iterable):
        raise InputError(
            f'Knowledge, tiers: expected a list, earliest first, like [["a", "b"], ["c"]]; found {given!r}.'
        )
    tiers = [sorted_names(tier) for tier in given]
    seen: set[str] = set()
    for tier in tiers:
        if repeated := seen.intersection(tier):
            raise InputError(f"Knowledge: found {listed(sorted(repeated))} in two tiers. Keep each in one.")
        seen.update(tier)
    return tuple(tier for tier in tiers if tier)


def _pairs(given: Iterable[Sequence[str]] | None, part: str) -> tuple[Pair, ...]:
    if given is None:
        return ()
    pairs = set()
    for pair in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        # A set has no direction, which only no_edge can do without.
        is_row = isinstance(pair, tuple | list | np.ndarray) or (
            part == "no_edge" and isinstance(pair, set | frozenset)
        )
        if not is_row or len(pair) != 2:
            raise InputError(
                f'Knowledge, {part}: expected a list of pairs, such as [("a", "b")]; found the item {pair!r}.'
            )
        a, b = map(str, pair)
        if a == b:
            raise InputError(f'Knowledge, {part}: "{a}" is paired with itself. Remove this pair.')
        pairs.add((a, b))
    return tuple(sorted(pairs))
