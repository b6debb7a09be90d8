"""Results to save, show and draw."""

import numpy as np
import pandas as pd

from edgemark import Discovery, Graph

AWKWARD_NAMES = ("=1+1", "<b>x</b>", "$x$", "7", "NA", "Größe", "L Amygdala", "alone")


def discovery(**changes):
    """A small result with awkward names, a 2-cycle, an undirected edge and a missing probability."""
    rows = [
        ("$x$", "-->", "7", 0.5, 1, 0.99, 3),
        ("7", "-->", "$x$", 0.1 + 0.2, -1, 0.9, 3),
        ("7", "---", "NA", 1.0, 1, np.nan, 2),
        ("<b>x</b>", "-->", "Größe", 0.25, -1, 1.0, 3),
        ("=1+1", "-->", "L Amygdala", 0.125, 1, 0.8, 3),
    ]
    columns = ["source", "mark", "target", "strength", "sign", "probability", "subjects"]
    fields = {
        "graph": Graph(AWKWARD_NAMES, [row[:3] for row in rows], "mixed"),
        "edges": pd.DataFrame(rows, columns=columns),
        "notes": ('"<b>x</b>" is missing in one subject.',),
        "settings": {"method": "linear", "penalty": None, "exogenous": ["=1+1"], "rng": 0},
        "files": {"sub-01.tsv": "0" * 64},
    }
    return Discovery(**fields | changes)


def discovery_of(graph):
    """A result with no evidence columns."""
    return discovery(graph=graph, edges=pd.DataFrame(graph.edges, columns=["source", "mark", "target"]))
