"""`edgemark compare`."""

from collections.abc import Sequence

from edgemark.cli.parameters import Switch
from edgemark.cli.terminal import show, show_json


def compare(graph: str, truth: str, /, *, cpdag: Switch = False, json: Switch = False) -> Sequence[str]:
    """Score a graph against the truth.

    Args:
        graph: A result.json, its folder, or a table with the columns source, target and optionally mark.
        truth: The true graph, in any of the same forms.
        cpdag: Score against the truth's equivalence class, in which some edges have no direction.
        json: Print one JSON object in place of the summary.
    """
    import edgemark as em
    from edgemark.cli.summaries import comparison_lines
    from edgemark.io.graphs import as_graph

    if cpdag:
        # An edge table does not list its unconnected variables.
        names = sorted({*as_graph(graph).names, *as_graph(truth).names})
        score = em.compare(graph, as_graph(truth, names).cpdag())
    else:
        score = em.compare(graph, truth)
    if json:
        show_json(score.to_dict())
    else:
        show(*comparison_lines(score))
    return score.notes
