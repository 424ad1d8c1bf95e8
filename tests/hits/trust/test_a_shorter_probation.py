import pytest
from hypothesis import given
from hypothesis import strategies as st

from hits.models import Pool
from hits.trust import standing as trust_standing
from tests.acquisition.recruiting.people import Guest
from tests.support.campaigns import make_campaign

pytestmark = pytest.mark.django_db


def standing(answers, **values):
    campaign = make_campaign(40, preset="paid", check_writers=False, checks="separate", **values)
    guest = Guest(campaign, campaign.worker_url)
    for right in answers:
        guest.judge(right)
    return guest


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([True] * 3, "probation"),
        ([True] * 4, "trusted"),
        ([False] + [True] * 8, "probation"),
        ([False] * 3 + [True] * 7, "trusted"),
        ([False] * 4, "untrusted"),
    ],
)
def test_probation_ends_after_a_clean_start_or_when_failing_is_certain(answers, expected):
    assert standing(answers).worker.trust == expected


def test_without_hidden_gold_to_make_up_the_rest_there_is_no_clean_start():
    assert standing([True] * 4, gold_rate=0.0).worker.trust == "probation"


@given(st.integers(0, 40), st.data())
def test_the_rule_on_misses_stands(seen, data):
    missed = data.draw(st.integers(0, seen))
    short, whole = (trust_standing.by_gold(Pool(gold_clean_start=clean), seen, missed) for clean in (4, None))
    if seen >= 10:
        assert short == whole
    elif short == "untrusted":
        assert trust_standing.by_gold(Pool(), 10, missed) == "untrusted"


@pytest.mark.parametrize(("every_page", "fewest", "most"), [(True, 30, 30), (False, 0, 18)])
def test_trusted_writers_get_the_visible_question_at_the_gold_rate(every_page, fewest, most):
    guest, asked = standing([True] * 4, gold_on_every_page=every_page), 0
    for _ in range(30):
        asked += "a" in guest.page.texts
        assert guest.judge().kind == "paraphrase"
    assert fewest <= asked <= most
