import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crestline.statistics.metrics import Metrics, score
from crestline.statistics.splits import training_size, validation_stretches


def scored(observed, predicted):
    predicted = np.array(predicted, float)
    return score(np.array(observed, float), predicted, predicted - 1, predicted + 1)


def test_scores_worked_out_by_hand():
    found = scored([2, 4, 5, 9], [3, 4, 3, 8])  # errors −1, 0, 2, 1 about a mean of 5
    assert (found.n, found.mae, found.coverage) == (4, 1, 0.75)
    assert found.rmse == pytest.approx(1.5**0.5)
    assert found.mape == pytest.approx(25 * (1 / 2 + 2 / 5 + 1 / 9))
    assert found.r2 == pytest.approx(1 - 6 / 26)


@pytest.mark.parametrize("observed", [[-1, 2, 3], [0, 2, 3], [0.01, 2, 3], [-0.01, -2, -3]])
def test_mape_is_blank_where_readings_cross_or_near_zero(observed):
    assert scored(observed, [1, 1, 1]).mape is None


def test_negative_readings_have_a_positive_mape():
    assert scored([-2, -4], [-1, -5]).mape == pytest.approx(37.5)


def test_undefined_scores_are_blank():
    assert scored([3, 3], [2, 4]).r2 is None
    assert scored([1, 2], [np.nan, np.nan]) == Metrics(0)
    assert scored([1, 2, 50], [1, 3, np.nan]) == scored([1, 2], [1, 3])


@given(st.integers(0, 10**6), st.integers(30, 95))
def test_the_training_part_is_the_exact_floor(n, percent):
    assert training_size(n, percent / 100) == n * percent // 100


def test_the_floor_survives_binary_fractions():
    assert 0.57 * 100 < 57 == training_size(100, 0.57)


@given(st.integers(8, 10**5))
def test_validation_stays_inside_the_training_part(n):
    stretches = validation_stretches(n)
    assert all(5 <= start < end <= n for start, end in stretches)
    assert stretches[-1][1] == n
