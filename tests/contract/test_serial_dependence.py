import math

import pytest
from scipy.signal import lfilter

from tests.contract.cases import noise, pairs
from tests.contract.methods import each_method

VARIABLES, DRAWS = 10, 10


def smooth(seed):
    data = noise(500, VARIABLES, seed)
    data[:] = lfilter([1], [1, -0.9], data, axis=0)
    return data


def share_found(method, draw):
    found = sum(len(pairs(method.found(draw(seed)))) for seed in range(DRAWS))
    return found / (DRAWS * math.comb(VARIABLES, 2))


@each_method("edges", owing="independent rows")
@pytest.mark.parametrize("subjects", [1, 5])
def test_independent_smooth_series_stay_within_the_error_rate(method, subjects):
    def draw(seed):
        return [smooth(subjects * seed + subject) for subject in range(subjects)]

    assert share_found(method, draw) <= method.error_rate


@each_method("edges")
@pytest.mark.parametrize("rows", [5, 100])
def test_subjects_with_different_means_stay_within_the_error_rate(method, rows):
    def draw(seed):
        return [noise(rows, VARIABLES, 100 * seed + each) + 3 * each for each in range(500 // rows)]

    assert share_found(method, draw) <= method.error_rate
