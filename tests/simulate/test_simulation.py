import numpy as np
import pandas as pd
import pytest

import edgemark as em
from edgemark.graph.graph import Edge


@pytest.fixture
def made():
    graph = em.Graph(("Größe", "L Amygdala"), (Edge("L Amygdala", "-->", "Größe"),), "dag")
    return em.simulate.linear(graph=graph, rows=5, subjects=2)


def test_saved_files_hold_the_data_and_the_truth(made, tmp_path):
    folder = tmp_path / "new" / "study"
    made.save(folder)
    assert sorted(path.name for path in folder.iterdir()) == ["sub-01.tsv", "sub-02.tsv", "truth.csv"]
    assert (folder / "truth.csv").read_text(
        "utf-8-sig"
    ) == '"source","mark","target"\n"L Amygdala","-->","Größe"\n'
    table = pd.read_csv(folder / "sub-02.tsv", sep="\t")
    assert tuple(table.columns) == made.data.names
    np.testing.assert_allclose(table, made.data.subjects[1].runs[0], atol=1e-6)


@pytest.mark.parametrize("name", ["sub-02.tsv", "sub-09.tsv", "truth.csv"])
def test_a_folder_with_another_study_is_left_alone(made, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(em.InputError, match=name):
        made.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_is_not_a_folder(made, tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(em.InputError, match="Cannot write"):
        made.save(tmp_path / "taken")
