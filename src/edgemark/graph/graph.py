"""One type for every kind of graph."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

GraphKind = Literal["dag", "cpdag", "mag", "pag", "mixed"]


class Edge(NamedTuple):
    """An edge, its arrow pointing left to right. A 2-cycle is two `-->` edges."""

    source: str
    mark: str
    target: str


@dataclass(frozen=True)
class Graph:
    """Named variables and the edges between them."""

    names: tuple[str, ...]
    edges: tuple[Edge, ...]
    kind: GraphKind
