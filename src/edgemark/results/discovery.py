"""The result of `discover`."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from edgemark.graph.graph import Graph
from edgemark.results.tables import plain, rows_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROWS_IN_REPR = 12
_ROWS_IN_NOTEBOOK = 60


@dataclass(frozen=True, eq=False, repr=False)
class Discovery:
    """A graph, the evidence for each of its edges, and how it was found.

    `edges` has the columns source, mark and target, then the method's evidence. `notes` say what was
    chosen, dropped or doubted. `files` gives the SHA-256 of each input file.
    """

    graph: Graph
    edges: pd.DataFrame
    notes: tuple[str, ...]
    settings: Mapping[str, Any]
    files: Mapping[str, str]

    def to_dict(self) -> dict[str, Any]:
        """Every attribute as strict JSON data: the table is a list of rows, and NaN is None."""
        return {
            "graph": self.graph.to_dict(),
            "edges": rows_of(self.edges),
            "notes": list(self.notes),
            "settings": plain(self.settings),
            "files": dict(self.files),
        }

    def plot(self) -> "Figure":
        """The graph as a matplotlib figure: a diagram, or a matrix if it is too large for one."""
        from edgemark.report.figure import graph_figure

        return graph_figure(self.graph, self.edges)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write result.json, edges.csv and graph.png into `folder`, and return the path of the first."""
        from edgemark.io.saved import save
        from edgemark.report.canvas import png_of

        return save(self, folder, png_of(self.plot()))

    def _headline(self) -> str:
        variables, edges = len(self.graph.names), len(self.graph.edges)
        kind = "mixed graph" if self.graph.kind == "mixed" else self.graph.kind.upper()
        return f"Discovery: {kind} with {variables} variables and {edges} edge{'' if edges == 1 else 's'}"

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Discovery) else NotImplemented

    def __repr__(self) -> str:
        lines = [self._headline()]
        if len(self.edges):
            lines.append(self.edges.head(_ROWS_IN_REPR).to_string(index=False, float_format=_rounded))
        if len(self.edges) > _ROWS_IN_REPR:
            lines.append(f"... and {len(self.edges) - _ROWS_IN_REPR} more in .edges")
        if self.notes:
            lines.append(f"{len(self.notes)} note{'' if len(self.notes) == 1 else 's'} in .notes")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        table = self.edges.to_html(
            index=False, border=0, max_rows=_ROWS_IN_NOTEBOOK, float_format=_rounded, na_rep=""
        )
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        # The classes keep MathJax, old and new, from typesetting a name such as $x$.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{self._headline()}</strong></p>{table}<ul>{notes}</ul></div>"
        )


def _rounded(value: float) -> str:
    return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"
