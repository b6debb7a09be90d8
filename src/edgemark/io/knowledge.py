"""Tetrad's knowledge files."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from edgemark.errors import InputError, listed, unknown_name
from edgemark.graph.knowledge import Knowledge, Pair
from edgemark.io.documents import text_of

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_TIER_NUMBER = re.compile(r"(\d+)([*-]*)")


class _Line(NamedTuple):
    where: str
    words: list[str]


class _Tier(NamedTuple):
    names: list[str]
    flags: str  # "*": no edges within the tier; "-": it may cause only the next tier


def as_knowledge(knowledge: Knowledge | str | PathLike[str] | None, names: Sequence[str]) -> Knowledge:
    """What `knowledge=` stands for, checked against the variables' names."""
    if knowledge is None:
        return Knowledge()
    if isinstance(knowledge, Knowledge):
        knowledge.check_names(names)
        return knowledge
    if isinstance(knowledge, str | PathLike):
        return _read(Path(knowledge), names)
    raise InputError(
        "knowledge: expected edgemark.Knowledge(...) or the path of a Tetrad knowledge file, "
        f"found a {type(knowledge).__name__}."
    )


def _read(path: Path, names: Sequence[str]) -> Knowledge:
    sections = _sections(path)
    tiers = _tiers(sections["addtemporal"], names)
    required = [*_direct(sections["requiredirect"], names), *_grouped(sections["requiredgroup"], names)]
    forbidden = [*_direct(sections["forbiddirect"], names), *_grouped(sections["forbiddengroup"], names)]
    for number, tier in enumerate(tiers):
        if "*" in tier.flags:
            forbidden += _between(tier.names, tier.names)
        if "-" in tier.flags:
            forbidden += _between(tier.names, [name for later in tiers[number + 2 :] for name in later.names])
    try:
        return Knowledge(tiers=[tier.names for tier in tiers], required=required, forbidden=forbidden)
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix('Knowledge: ')}") from None


def _sections(path: Path) -> dict[str, list[_Line]]:
    """The lines under each heading, without blank lines and comments."""
    sections: dict[str, list[_Line]] = {heading: [] for heading in _SECTIONS}
    heading, is_empty = None, True
    for number, text in enumerate(text_of(path).split("\n"), 1):
        content = text.strip()
        if not content or content.startswith("//"):
            continue
        is_empty = False
        if content.lower() in sections:
            heading = content.lower()
        elif content.lower() == "/knowledge":
            heading = None
        elif heading is None:
            raise InputError(
                f'{path}, line {number}: expected the heading of a section, found "{content[:60]}". '
                f"A Tetrad knowledge file has the sections {listed(_SECTIONS)}."
            )
        else:
            words = [quoted or bare for quoted, bare in _WORD.findall(content)]
            sections[heading].append(_Line(f"{path}, line {number}", words))
    if is_empty:
        raise InputError(f"{path}: the file is empty. Give a Tetrad knowledge file, or leave knowledge out.")
    return sections


def _tiers(lines: list[_Line], names: Sequence[str]) -> list[_Tier]:
    """The tiers in the order of their numbers. Lines with the same number make one tier."""
    tiers: dict[int, _Tier] = {}
    for where, (first, *words) in lines:
        if not (start := _TIER_NUMBER.fullmatch(first)):
            raise InputError(
                f'{where}: expected a tier\'s number, found "{first}". Write a tier as "1 age sex", '
                f"or start a section: {listed(_SECTIONS)}."
            )
        number, flags = int(start[1]), start[2]
        while words and words[0] in ("*", "-", "*-", "-*"):
            flags += words.pop(0)
        so_far = tiers.get(number, _Tier([], ""))
        tiers[number] = _Tier(so_far.names + _matching(words, names, where), so_far.flags + flags)
    return [tiers[number] for number in sorted(tiers)]


def _direct(lines: list[_Line], names: Sequence[str]) -> Iterator[Pair]:
    for where, words in lines:
        if len(words) != 2:
            raise InputError(
                f"{where}: expected a cause and an effect, found {listed(words)}. Write two names a line, "
                f"quoting any with a blank, or start a section: {listed(_SECTIONS)}."
            )
        if words[0] == words[1] and "*" not in words[0]:
            raise InputError(f'{where}: "{words[0]}" is paired with itself. Correct or remove the line.')
        yield from _between(_matching(words[:1], names, where), _matching(words[1:], names, where))


def _grouped(lines: list[_Line], names: Sequence[str]) -> Iterator[Pair]:
    if len(lines) % 2:
        raise InputError(f"{lines[-1].where}: a group's line of causes has no line of effects. Add one.")
    groups = [_matching(words, names, where) for where, words in lines]
    for causes, effects in zip(groups[::2], groups[1::2], strict=True):
        yield from _between(causes, effects)


def _between(causes: list[str], effects: list[str]) -> list[Pair]:
    return [(a, b) for a, b in product(causes, effects) if a != b]


def _matching(words: list[str], names: Sequence[str], where: str) -> list[str]:
    """The variables that the words name. `*` is a wildcard, and Tetrad writes a blank as a dot."""
    found = []
    for word in words:
        if word in names:
            found.append(word)
            continue
        pattern = re.compile(".*".join(map(re.escape, word.replace(" ", ".").split("*"))))
        matches = [name for name in names if pattern.fullmatch(name.replace(" ", "."))]
        if not matches:
            raise unknown_name(word, names, where)
        found += matches
    return found
