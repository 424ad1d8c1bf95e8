import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import verdict, votes_needed

leads = st.none() | st.integers(1, 4)


@pytest.mark.parametrize(
    ("votes", "rule", "decided", "needed"),
    [
        ("", {}, None, 2),
        ("y", {}, None, 1),
        ("yy", {}, True, 0),
        ("nn", {}, False, 0),
        ("yn", {}, None, 2),
        ("yyn", {}, None, 1),
        ("ynyn", {}, None, 1),
        ("ynynn", {}, False, 0),
        ("ynynyn", {}, None, 1),
        ("", {"lead": None, "max_votes": 3}, None, 3),
        ("yy", {"lead": None, "max_votes": 3}, None, 1),
        ("yyn", {"lead": None, "max_votes": 3}, True, 0),
        ("yn", {"max_votes": 2}, None, 1),
        ("n", {"max_votes": 1}, False, 0),
        ("yy", {"accept_lead": 3}, None, 1),
        ("yyy", {"accept_lead": 3}, True, 0),
        ("nn", {"accept_lead": 3}, False, 0),
        ("yynny", {"accept_lead": 3}, True, 0),
    ],
)
def test_votes_stop_at_a_lead_or_at_the_maximum(votes, rule, decided, needed):
    cast = [vote == "y" for vote in votes]
    assert verdict(cast, **rule) is decided
    assert votes_needed(cast, **rule) == needed


@given(st.lists(st.booleans(), max_size=9), leads, st.integers(1, 7))
def test_a_verdict_ignores_order_and_favours_neither_answer(votes, lead, maximum):
    decided = verdict(votes, lead, maximum)
    assert verdict(iter(sorted(votes)), lead, maximum) is decided
    assert verdict([not vote for vote in votes], lead, maximum) is (None if decided is None else not decided)


@given(st.lists(st.booleans(), min_size=7, max_size=7), leads, st.sampled_from([1, 3, 5, 7]), leads)
def test_asking_for_the_votes_needed_never_buys_a_spare_one(crowd, lead, maximum, accept_lead):
    bought = 0
    while more := votes_needed(crowd[:bought], lead, maximum, accept_lead):
        bought += more
    decided = [verdict(crowd[:n], lead, maximum, accept_lead=accept_lead) is not None for n in range(8)]
    assert bought == decided.index(True) <= maximum


@pytest.mark.parametrize("name", ["lead", "max_votes", "accept_lead"])
def test_a_rule_below_one_is_refused_by_name(name):
    with pytest.raises(ValueError, match=f"^{name} must be at least 1"):
        verdict([True], **{name: 0})
