"""Simulated data with their truth."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from edgemark.data.dataset import Dataset, Subject
from edgemark.graph.graph import Graph
from edgemark.numerics.arrays import Floats
from edgemark.options import check_count
from edgemark.simulate.structure import Structure


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The data, the graph that made them, and each subject's weight for each arrow."""

    data: Dataset
    graph: Graph
    weights: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"Simulation(subjects={len(self.data.subjects)}, rows={len(self.data.subjects[0].runs[0])}, "
            f"variables={len(self.graph.names)}, arrows={len(self.graph.edges)})"
        )

    def save(self, folder: str | PathLike[str], *, decimals: int = 6) -> None:
        """Write sub-01.tsv, sub-02.tsv, ... and truth.csv. A folder that holds such files is refused."""
        from edgemark.io.simulated import write_study

        check_count("decimals", decimals, 0)
        write_study(self.data, self.graph, Path(folder), decimals)


def simulation_of(structure: Structure, series: list[Floats], **weights: Floats) -> Simulation:
    """From each subject's rows x variables, and columns of the weights table as subject x arrow."""
    digits = max(2, len(str(len(series))))
    subjects = tuple(Subject(f"sub-{s:0{digits}}", (rows,)) for s, rows in enumerate(series, 1))
    names = np.array(structure.names)
    table = pd.DataFrame(
        {
            "subject": np.repeat([subject.name for subject in subjects], len(structure.sources)),
            "source": np.tile(names[structure.sources], len(subjects)),
            "target": np.tile(names[structure.targets], len(subjects)),
            **{column: values.ravel() for column, values in weights.items()},
        }
    ).sort_values(["subject", "source", "target"], ignore_index=True)
    data = Dataset(structure.names, dict.fromkeys(structure.names, "continuous"), subjects)
    return Simulation(data, structure.graph(), table)
