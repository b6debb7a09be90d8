import numpy as np
import pytest

import edgemark as em
from tests.contract.cases import BASE_PAIRS, assert_same, noted, pairs, study, written
from tests.contract.methods import each_method


def files_of(subjects, folder, **options):
    return [written(folder, f"sub-{number}.csv", each, **options) for number, each in enumerate(subjects, 1)]


@each_method()
def test_subjects_are_aligned_by_name(method, tmp_path):
    subjects = study()
    subjects[1] = subjects[1][list("dcab")]
    assert_same(method, method(files_of(subjects, tmp_path)), method(study()))


@each_method("edges")
@pytest.mark.parametrize("value", [np.nan, 0.0], ids=["empty", "zero"])
@pytest.mark.parametrize("region", ["a", "c", "d"])
def test_a_region_that_one_subject_lacks_is_noted_and_changes_no_edge(method, region, value, tmp_path):
    subjects = study()
    subjects[1][region] = value
    result = method(files_of(subjects, tmp_path, na_rep="n/a"))
    assert pairs(method.findings(result)) == BASE_PAIRS
    assert noted(result, '"sub-2"', f'"{region}"')


@each_method("edges")
def test_a_shorter_subject_changes_no_edge(method):
    subjects = study()
    subjects[2] = subjects[2].head(120)
    assert pairs(method.found(subjects)) == BASE_PAIRS


@each_method()
def test_headerless_files_of_unequal_width_are_refused(method, tmp_path):
    subjects = study()
    subjects[1] = subjects[1].drop(columns="b")
    with pytest.raises(em.InputError, match=r"sub-2\.csv"):
        method(files_of(subjects, tmp_path, header=False))
