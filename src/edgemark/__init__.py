"""Causal discovery that says how sure it is."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from edgemark.errors import InputError
from edgemark.version import __version__

if TYPE_CHECKING:
    from edgemark import simulate
    from edgemark.data.dataset import Dataset
    from edgemark.discovery.discover import discover
    from edgemark.graph.comparison import Comparison
    from edgemark.graph.graph import Graph
    from edgemark.graph.knowledge import Knowledge
    from edgemark.io.graphs import compare
    from edgemark.io.read import read
    from edgemark.io.saved import load
    from edgemark.results.discovery import Discovery

__all__ = [
    "Comparison",
    "Dataset",
    "Discovery",
    "Graph",
    "InputError",
    "Knowledge",
    "__version__",
    "compare",
    "discover",
    "load",
    "read",
    "simulate",
]

# Imported on first use, so that `import edgemark` and `--help` do not wait for numba and pandas.
_HOMES = {
    "Comparison": "graph.comparison",
    "Dataset": "data.dataset",
    "Discovery": "results.discovery",
    "Graph": "graph.graph",
    "Knowledge": "graph.knowledge",
    "compare": "io.graphs",
    "discover": "discovery.discover",
    "load": "io.saved",
    "read": "io.read",
}


def __getattr__(name: str) -> Any:
    if name == "simulate":
        return import_module("edgemark.simulate")
    if name in _HOMES:
        return getattr(import_module(f"edgemark.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'edgemark' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
