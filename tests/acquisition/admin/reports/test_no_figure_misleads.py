import re

from acquisition import reports
from acquisition.admin.reports import pictures
from tests.acquisition.steering.scenes import answer, join, one_paraphrase
from tests.support.campaigns import make_campaign
from tests.support.researchers import share_session

DASHBOARD = "/admin/campaigns/study/"


def test_the_funnel_does_not_lose_unjudged_paraphrases_at_grammar(admin):
    campaign = make_campaign(preset="pilot", rounds=2, validate="end")
    worker = join(campaign)
    for value in ("A first rewrite.", "A second rewrite.", True, True):
        answer(worker, value)
    steps = [(label, count) for _, label, count in pictures.steps(reports.report(campaign), grammar=True)]
    assert steps == [("Written", 2), ("Distinct", 2), ("Judged", 1), ("Grammatical", 1), ("Equivalent", 1)]
    assert "no verdict on grammar" in admin.get(DASHBOARD).text


def test_votes_on_the_last_round_are_still_to_come_however_much_is_written(admin):
    campaign = make_campaign(preset="pilot", rounds=2, validate="end")
    answer(join(campaign), "A first rewrite.")
    assert "about 3 tasks left" in admin.get(DASHBOARD).text  # one more rewrite, and its two votes


def test_one_value_has_no_interval(retold):
    rows = pictures.divergence(retold, reports.report(retold), None).csv.decode("utf-8-sig").splitlines()[1:]
    assert len(rows) == 9 and all(row.endswith(",,") for row in rows)


def test_a_comparison_names_both_campaigns(admin, retold):
    make_campaign(preset="pilot", slug="other", name="The other")
    chart = admin.get(DASHBOARD, {"compare": "other"}).context["divergence"]
    assert [series.name.partition(":")[0] for series in chart.series[:3]] == ["A study", "A study", "The other"]


def test_29_chains_of_100_are_29_percent(admin):
    campaign = make_campaign(100, preset="pilot")
    campaign.chains.filter(pk__lt=campaign.chains.earliest("id").pk + 29).update(end="ended")
    assert admin.get(DASHBOARD).context["percent_done"] == 29


def test_add_gold_leads_to_the_upload(admin):
    make_campaign()
    (link,) = re.findall(r'href="([^"]+)">Add gold<', admin.get(DASHBOARD + "gold/").text)
    assert "Upload gold" in admin.get(link).text


def test_an_arabic_campaign_reads_right_to_left_and_is_reviewed_on_an_arabic_keyboard(admin, live_server, page):
    _, sentence = one_paraphrase(grammar=[True, False, False], language="ar")  # its text starts with a Latin word
    share_session(admin, page, live_server)
    page.goto(f"{live_server.url}{DASHBOARD}chains/{sentence.chain_id}/")
    assert page.locator(".words:dir(rtl)").count() == 2
    page.goto(f"{live_server.url}{DASHBOARD}review/")
    assert page.locator("dd:dir(rtl)").count() == 1
    page.dispatch_event("body", "keydown", {"key": "غ", "code": "KeyY"})
    page.wait_for_selector("text=Ruled on")
    sentence.refresh_from_db()
    assert sentence.grammaticality_ruling is True
