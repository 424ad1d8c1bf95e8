import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.evidence.intervals import coverage
from scoring.intervals import (
    Sums,
    by_source,
    mean_from_sums,
    mean_interval,
    mean_interval_from_sums,
    mean_over_sources,
    printed_bounds,
    share_interval,
    share_over_sources,
)

verdicts = st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=40)


@pytest.mark.parametrize(("n", "t"), [(2, 12.7062), (5, 2.7764), (6, 2.5706), (20, 2.0930), (1000, 1.9623)])
def test_a_mean_gets_students_interval(n, t):
    mean, margin = (n - 1) / 2, t * statistics.stdev(range(n)) / math.sqrt(n)
    interval = mean_interval(iter(range(n)))
    assert interval.value == mean
    assert (mean - interval.low, interval.high - mean) == pytest.approx((margin, margin), rel=2e-4)


@pytest.mark.parametrize("n", [3, 1000])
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


@pytest.mark.parametrize(("sources", "corpora"), [(20, 1500), (200, 500)])
@pytest.mark.parametrize("figure", ["Mean", "Share of 80%", "Accepted, midway"])
def test_93_to_97_percent_of_intervals_hold_the_truth_when_paraphrases_are_alike(figure, sources, corpora):
    assert 0.93 <= coverage(figure, sources, "1 to 8", alike=0.5, corpora=corpora) <= 0.97


def test_one_source_gives_no_bounds():
    assert mean_interval([0.31]) == mean_over_sources({"a": (0.93, 3)}) == (0.31, None, None)
    assert share_over_sources({"a": (4, 4), "unjudged": (0, 0)}) == (1, None, None)


def test_four_passes_on_two_sources_are_worth_two():
    assert share_over_sources({"a": (2, 2), "b": (2, 2)}) == share_interval(2, 2)


def test_copying_each_text_of_a_source_does_not_narrow_a_mean():
    values = [0.1, 0.5, 0.4, 0.9]
    assert mean_over_sources(by_source(list(enumerate(values)) * 5)) == pytest.approx(mean_interval(values))


@given(verdicts)
def test_a_share_over_several_sources_is_inside_an_interval_no_narrower_than_wilsons(texts):
    value, low, high = share_over_sources(by_source(texts))
    wilson = share_interval(sum(passed for _, passed in texts), len(texts))
    assert value == pytest.approx(wilson.value)
    if len(dict(texts)) > 1:
        assert 0 <= low <= value <= high <= 1 and high - low >= wilson.high - wilson.low - 1e-9
        assert len(set(printed_bounds(low, high, 0, scale=100))) == 2


@given(st.lists(st.booleans(), min_size=2, max_size=40))
def test_with_one_text_a_source_a_share_gets_wilsons_interval(texts):
    assert share_over_sources(by_source(enumerate(texts))) == pytest.approx(share_interval(sum(texts), len(texts)))


def test_a_ratio_gets_the_jackknifes_variance_and_the_same_from_a_databases_sums():
    sums = {"a": (1.0, 2), "b": (1.6, 2), "c": (0.3, 3), "d": (0.9, 1)}
    moves = [(3.8 - total) / (8 - size) - 3.8 / 8 for total, size in sums.values()]
    margin = 3.182446 * math.sqrt(3 / 4 * sum(move**2 for move in moves))
    expected = pytest.approx((0.475, 0.475 - margin, 0.475 + margin))
    assert mean_over_sources(sums) == expected
    assert mean_from_sums([Sums(2, 2, 2.6, 1 + 1.6**2), Sums(3, 1, 0.3, 0.09), Sums(1, 1, 0.9, 0.81)]) == expected


def test_a_share_of_several_checks_waits_for_each_unless_nothing_reaches_it():
    assert share_over_sources({"a": (1, 2), "b": (2, 2)}, {}) is None
    assert share_over_sources({"a": (0, 2), "b": (0, 2)}, {}) == share_interval(0, 2)


def test_no_observations_give_no_interval():
    assert mean_interval([]) is None
    assert mean_interval_from_sums(0, 0, 0) is None
    assert share_interval(0, 0) is None


def test_a_count_above_its_total_is_refused():
    with pytest.raises(ValueError, match="not 3 of 2"):
        share_interval(3, 2)
