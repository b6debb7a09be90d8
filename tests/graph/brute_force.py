"""Slow, obvious versions of the graph algorithms, straight from the definitions.

Edges are (source, mark, target) triples, with the marks `-->` and `<->`.
"""

from itertools import combinations, permutations, product

from hypothesis import strategies as st

LETTERS = "abcdefg"


def subsets(items):
    return [set(subset) for size in range(len(items) + 1) for subset in combinations(items, size)]


def ancestors(edges, names):
    found = set(names)
    while more := {a for a, mark, b in edges if mark == "-->" and b in found} - found:
        found |= more
    return found


def is_ancestral(edges):
    return not any(
        b in ancestors(edges, [a]) or (mark == "<->" and a in ancestors(edges, [b])) for a, mark, b in edges
    )


def separated(edges, start, end, given):
    """No path has every collider an ancestor of `given`, and no other inner node in it."""
    opened = ancestors(edges, given)
    steps = [(a, mark == "<->", True, b) for a, mark, b in edges]
    steps += [(b, at_b, at_a, a) for a, at_a, at_b, b in steps]

    def connects(path, came_by_head):
        here = path[-1]
        if here == end:
            return True
        for a, head_here, head_there, b in steps:
            if a == here and b not in path:
                passes = here in opened if came_by_head and head_here else here not in given
                if passes and connects([*path, b], head_there):
                    return True
        return False

    return not connects([start], False)


def separations(names, edges):
    """Every (a, b, given) that holds."""
    adjacent = {frozenset((a, b)) for a, _, b in edges}
    return frozenset(
        (a, b, frozenset(given))
        for a, b in combinations(names, 2)
        if {a, b} not in adjacent
        for given in subsets([name for name in names if name not in (a, b)])
        if separated(edges, a, b, given)
    )


def orientations(skeleton, bidirected):
    choices = [[(a, "-->", b), (b, "-->", a)] + [(a, "<->", b)] * bidirected for a, b in skeleton]
    return product(*choices)


def classes(names, skeleton, bidirected):
    """The DAGs, or MAGs, on this skeleton, grouped by their separations."""
    groups = {}
    for edges in filter(is_ancestral, orientations(skeleton, bidirected)):
        held = separations(names, edges)
        if len({(a, b) for a, b, _ in held}) + len(skeleton) == len(list(combinations(names, 2))):
            groups.setdefault(held, []).append(edges)
    return list(groups.values())


def skeletons(names):
    return [sorted(pairs) for pairs in subsets(list(combinations(names, 2)))]


def shared_marks(members, undecided):
    """The edges of a class, with `undecided` at each end where its members differ."""
    heads = [
        {(a, b) for a, _, b in edges} | {(b, a) for a, mark, b in edges if mark == "<->"} for edges in members
    ]
    always, ever = set.intersection(*heads), set.union(*heads)

    def end(pair, head):
        return head if pair in always else undecided if pair in ever else "-"

    return [(a, f"{end((b, a), '<')}-{end((a, b), '>')}", b) for a, _, b in members[0]]


@st.composite
def graphs(draw, marks=("-->",), cycles=False, most=6):
    """Names and edges. Without `cycles`, every edge follows one order of the names."""
    names = LETTERS[: draw(st.integers(3, most))]
    order = draw(st.permutations(names))
    edges = {}
    for a, b in permutations(order, 2) if cycles else combinations(order, 2):
        mark = draw(st.sampled_from([*marks, None, None]))
        if mark and ((b, a) not in edges or mark == edges[b, a] == "-->"):
            edges[a, b] = mark
    return list(names), [(a, mark, b) for (a, b), mark in edges.items()]
