"""What keeps a set of edges from being a graph of its stated kind."""

from collections.abc import Sequence
from itertools import combinations

from edgemark.graph.arcs import cpdag_of, member_dag
from edgemark.graph.edges import MARKS, Edge
from edgemark.graph.pag import mag_of, pag_of
from edgemark.graph.paths import Paths, find_cycle, spelled_path

MARKS_OF_KIND = {
    "dag": ("-->",),
    "cpdag": ("-->", "---"),
    "mag": ("-->", "<->"),
    "pag": ("-->", "<->", "o->", "o-o"),
    "mixed": MARKS,
}


def problems_of(names: Sequence[str], edges: Sequence[Edge], kind: str) -> list[str]:
    """One sentence for each fault of the most basic sort found, since later checks rest on earlier."""
    if kind == "mixed":
        return []
    if foreign := [edge for edge in edges if edge.mark not in MARKS_OF_KIND[kind]]:
        return [f"A {kind.upper()} cannot hold the edge {edge}." for edge in foreign]
    if cycle := find_cycle((source, target) for source, mark, target in edges if mark == "-->"):
        return [f"There is a cycle: {spelled_path(cycle)}."]
    if kind == "cpdag":
        return _cpdag_problems(names, edges)
    if kind == "mag":
        return _not_ancestral(edges) or _not_maximal(edges)
    if kind == "pag":
        return _pag_problems(names, edges)
    return []


def _cpdag_problems(names: Sequence[str], edges: Sequence[Edge]) -> list[str]:
    dag = member_dag(names, edges)
    if dag is None:
        return ["The undirected edges cannot be directed without a cycle or a new unshielded collider."]
    return _differences(edges, cpdag_of(names, dag))


def _pag_problems(names: Sequence[str], edges: Sequence[Edge]) -> list[str]:
    mag = mag_of(names, edges)
    if problems := problems_of(names, mag, "mag"):
        return [f"Filling in the circles gives no MAG. {problem}" for problem in problems]
    return _differences(edges, pag_of(names, mag))


def _differences(edges: Sequence[Edge], of_class: Sequence[Edge]) -> list[str]:
    right = {frozenset((edge.source, edge.target)): edge for edge in of_class}
    pairs = ((edge, right[frozenset((edge.source, edge.target))]) for edge in edges)
    return [f"The edge {edge} is {other} in the equivalence class." for edge, other in pairs if edge != other]


def _not_ancestral(edges: Sequence[Edge]) -> list[str]:
    paths = Paths(edges)
    return [
        f'Not ancestral: {edge}, yet "{a}" is an ancestor of "{b}".'
        for edge in edges
        if edge.mark == "<->"
        for a, b in ((edge.source, edge.target), (edge.target, edge.source))
        if a in paths.ancestors([b])
    ]


def _not_maximal(edges: Sequence[Edge]) -> list[str]:
    paths = Paths(edges)
    adjacent = {frozenset((source, target)) for source, _, target in edges}
    # In an ancestral graph, an inducing path between variables that are apart is all `<->`.
    districts = {tuple(sorted(paths.district(source))) for source, mark, _ in edges if mark == "<->"}
    return [
        f'Not maximal: "{a}" and "{b}" have no edge, yet no set separates them.'
        for district in sorted(districts)
        for a, b in combinations(district, 2)
        if frozenset((a, b)) not in adjacent and not paths.separated({a}, {b}, paths.separator(a, b))
    ]
