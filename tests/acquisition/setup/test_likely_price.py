"""The launch check's one figure: what it follows, what it goes to, and the savings on offer."""

import html
import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F

from acquisition.campaigns import sources
from acquisition.models import Campaign
from acquisition.reading import SourceRow
from acquisition.simulation import crowd
from acquisition.studies import lifecycle
from tests.support.campaigns import api_client, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
API, PAGE = "/api/v1/campaigns/study/", "/admin/campaigns/study/setup/launch/"
SHORT = [f"Please book table {number} for dinner tomorrow evening." for number in range(40)]
PRICES = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 30_000}


def on_prolific(texts, slug="study", **values):
    campaign = make_campaign(texts, launch=False, slug=slug, min_words=1, **values)
    terms = {"platform": "prolific", "reward": "4.00", "work_minutes": 20}
    assert api_client().put(f"/api/v1/campaigns/{slug}/recruiter/", terms, format="json").status_code < 300
    return campaign


def checked(slug="study"):
    return api_client().get(f"/api/v1/campaigns/{slug}/launch-check/").json()


def choices():
    return [html.unescape(key) for key in re.findall(r'name="choice"\s+value="([^"]*)"', signed_in().get(PAGE).text)]


def test_the_price_follows_the_length_of_the_texts_and_adds_up():
    on_prolific(SHORT, "short", preset="paid")
    on_prolific(40, "long", preset="paid")
    short, long = checked("short"), checked("long")
    assert (short["task_seconds"], long["task_seconds"]) == (
        {"paraphrase": 55, "check": 17},
        {"paraphrase": 112, "check": 29},
    )
    assert Decimal(short["likely"]["cost"]) < Decimal(long["likely"]["cost"]) * Decimal("0.7")
    for check in (short, long):
        likely, cost = check["likely"], Decimal(check["likely"]["cost"])
        assert sum(map(Decimal, likely["by_use"].values())) == cost
        assert Decimal(check["cost"]["low"]) < cost < Decimal(check["cost"]["high"])
        assert cost - Decimal(likely["by_use"]["fees"]) == 4 * likely["sittings"]
        assert float(likely["per_paraphrase"]) == pytest.approx(float(cost) / likely["accepted"], abs=1e-6)


def test_at_piece_rates_it_is_the_likely_tasks_at_their_prices():
    values = {"rounds": 1, "paraphrases_per_input": 1, "vote_lead": None, "max_votes": 3, "checks": "together"}
    make_campaign(10, launch=False, prices=PRICES, gold_min_seen=0, gold_rate=0.0, **values)
    used = {use: amount for use, amount in checked()["likely"]["by_use"].items() if Decimal(amount)}
    assert used == {"writing": "1.815", "judging": "1.815"}  # 12.1 texts, as 21% are written again; each has 3 checks


def test_an_empty_or_unpaid_campaign_has_no_price():
    on_prolific([])
    make_campaign(2, launch=False, slug="unpaid")
    assert (checked()["likely"]["cost"], checked()["likely"]["per_paraphrase"]) == ("0.00", None)
    assert checked("unpaid")["likely"]["cost"] == "0.00"
    assert "likely cost" not in signed_in().get(PAGE).text


def test_each_saving_is_one_click_saves_what_it_says_and_applies_once():
    on_prolific(40)
    applied = []
    while offered := [key for key in choices() if not key.startswith("budget")]:
        said = re.search(r"saves\s+([\d,.]+)", signed_in().get(PAGE).text)[1]
        before = Decimal(checked()["likely"]["cost"])
        signed_in().post(PAGE, {"choice": offered[0]})
        after = checked()["likely"]["cost"]
        assert before - Decimal(after) == pytest.approx(Decimal(said), abs=Decimal("0.006"))
        assert "Nothing was changed" in signed_in().post(PAGE, {"choice": offered[0]}, follow=True).text
        assert checked()["likely"]["cost"] == after
        applied.append(offered[0])
        if len(applied) == 3:
            break
    assert len(set(applied)) == 3


def test_a_few_sources_first_and_then_the_price_of_all_from_their_times():
    campaign = on_prolific(SHORT, preset="paid")
    before = checked()
    signed_in().post(PAGE, {"choice": choices()[-1]})
    campaign = lifecycle.launch(campaign, None)
    assert 0 < campaign.budget < 500_000 * Decimal(before["likely"]["cost"])
    assert checked()["task_seconds"] == before["task_seconds"]
    [raising] = choices()
    signed_in().post(PAGE, {"choice": raising})
    assert Campaign.objects.get().budget >= 1_000_000 * Decimal(before["cost"]["high"])


def test_the_studys_own_medians_replace_the_assumption():
    campaign = make_campaign(SHORT[:5], min_words=1, rounds=1, checks="together", gold_min_seen=0, gold_rate=0.0)
    crowd.simulate(campaign, crowd.Mix(careful=4))
    campaign.assignments.update(leased_at=F("ended_at") - timedelta(seconds=40))
    assert checked()["task_seconds"] == {"paraphrase": 55, "check": 40}  # ten texts are too few for a median
    assert "own times" in signed_in().get(PAGE).text


def test_a_small_budget_starts_one_source_of_each_group_before_a_second():
    campaign = make_campaign(0, launch=False, min_words=1, group_column="intent", budget=10**7)
    rows = [SourceRow(line, SHORT[line], "", {"intent": group}) for line, group in enumerate("aaabbc")]
    sources.add(campaign, sources.screen(campaign, rows), None)
    first = lifecycle.launch(campaign, None).hits.filter(topic__isnull=False).order_by("ticket")
    assert [SHORT.index(hit.payload["input"]) for hit in first] == [0, 3, 5, 1, 4, 2]
