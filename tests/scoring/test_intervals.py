import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.intervals import mean_interval, mean_interval_from_sums, share_interval


@pytest.mark.parametrize(("n", "t"), [(2, 12.7062), (5, 2.7764), (6, 2.5706), (20, 2.0930), (1000, 1.9623)])
def test_a_mean_gets_students_interval(n, t):
    mean, margin = (n - 1) / 2, t * statistics.stdev(range(n)) / math.sqrt(n)
    interval = mean_interval(iter(range(n)))
    assert interval.value == mean
    assert (mean - interval.low, interval.high - mean) == pytest.approx((margin, margin), rel=2e-4)


@pytest.mark.parametrize("n", [1, 3, 1000])
def test_values_without_spread_have_no_width(n):
    assert mean_interval([0.1] * n) == pytest.approx((0.1, 0.1, 0.1))


@pytest.mark.parametrize(
    ("k", "n", "low", "high"), [(8, 10, 0.4902, 0.9433), (0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662)]
)
def test_a_share_gets_wilsons_interval(k, n, low, high):
    assert share_interval(k, n) == pytest.approx((k / n, low, high), abs=1e-4)


@given(st.integers(0, 10**6), st.integers(1, 10**6))
def test_a_share_lies_inside_its_interval_and_that_inside_0_to_1(k, n):
    value, low, high = share_interval(min(k, n), n)
    assert 0 <= low <= value <= high <= 1


def test_no_observations_give_no_interval():
    assert mean_interval([]) is None
    assert mean_interval_from_sums(0, 0, 0) is None
    assert share_interval(0, 0) is None


def test_a_count_above_its_total_is_refused():
    with pytest.raises(ValueError, match="not 3 of 2"):
        share_interval(3, 2)
