import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scoring.agreement import alpha, alpha_from_counts, cohen_kappa
from tests.support.needs import need_module

ratings = st.lists(st.lists(st.none() | st.integers(0, 10), min_size=4, max_size=4), min_size=2, max_size=12)


@pytest.mark.parametrize("level", ["nominal", "interval"])
@given(units=ratings)
def test_alpha_equals_the_krippendorff_package(level, units):
    need_module("krippendorff", "test")
    import krippendorff

    units = [*units, [1, 2, None, None]]  # Keeps alpha defined.
    by_rater = [[math.nan if value is None else value for value in row] for row in zip(*units, strict=True)]
    expected = krippendorff.alpha(by_rater, level_of_measurement=level)
    assert alpha(iter(units), level) == pytest.approx(expected, abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 5))))
def test_alpha_from_counts_equals_alpha_on_the_items(rows):
    units = [[True] * yes + [False] * no for yes, no, items in rows for _ in range(items)]
    assert alpha_from_counts(rows) == pytest.approx(alpha(units))


@pytest.mark.parametrize("level", ["nominal", "interval"])
@pytest.mark.parametrize("units", [[], [[1], [2]], [[0.1] * 3, [0.1] * 7, [5]], [[1, None], [None, 2]]])
def test_alpha_is_undefined_without_pairs_or_variation(units, level):
    assert alpha(units, level) is None


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_kappa_is_agreement_beyond_chance(pairs):
    a, b = zip(*pairs, strict=True)
    assume(len({*a, *b}) > 1)
    observed = sum(first == second for first, second in pairs) / len(pairs)
    chance = sum(first == second for first in a for second in b) / len(pairs) ** 2
    assert cohen_kappa(a, b) == pytest.approx((observed - chance) / (1 - chance), abs=1e-9)


def test_kappa_on_a_worked_example():
    a, b = zip(*["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15, strict=True)
    assert cohen_kappa(a, b) == pytest.approx((0.7 - 0.5) / (1 - 0.5))


def test_kappa_is_undefined_with_one_label_or_none():
    assert cohen_kappa("yy", "yy") is None
    assert cohen_kappa([], []) is None


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="2 and 1 labels"):
        cohen_kappa("yn", "y")
    with pytest.raises(ValueError, match="not 'ordinal'"):
        alpha([[1, 2]], "ordinal")
