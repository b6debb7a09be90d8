"""A simulated study as files."""

from pathlib import Path

import pandas as pd

from edgemark.data.dataset import Dataset
from edgemark.errors import InputError, listed
from edgemark.graph.graph import Edge, Graph
from edgemark.results.tables import csv_of


def write_study(data: Dataset, truth: Graph, folder: Path, decimals: int) -> None:
    """One table a subject, and the true edges. Nothing is written where another study lies."""
    # Even a subject that would not be overwritten would be read as part of this study.
    taken = sorted(path.name for pattern in ("sub-*.tsv", "truth.csv") for path in folder.glob(pattern))
    if taken:
        raise InputError(f"{folder} already holds {listed(taken)}. Choose another folder, or remove them.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for subject in data.subjects:
            pd.DataFrame(subject.runs[0], columns=list(data.names)).to_csv(
                folder / f"{subject.name}.tsv", sep="\t", index=False, float_format=f"%.{decimals}f", mode="x"
            )
        edges = pd.DataFrame(list(truth.edges), columns=list(Edge._fields))
        with (folder / "truth.csv").open("xb") as file:
            file.write(csv_of(edges))
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
