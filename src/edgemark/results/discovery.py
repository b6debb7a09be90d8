"""The result of `discover`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from edgemark.graph.graph import Graph


@dataclass(frozen=True, eq=False)
class Discovery:
    """A graph, the evidence for each of its edges, and how it was found."""

    graph: Graph
    edges: pd.DataFrame
    notes: tuple[str, ...]
    settings: Mapping[str, Any]
    files: Mapping[str, str]
