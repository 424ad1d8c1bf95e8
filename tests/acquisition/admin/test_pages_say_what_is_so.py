import csv
import io
import re
from decimal import Decimal

import pytest
from django.test import Client
from django.utils.html import strip_tags

from acquisition.admin import pages
from acquisition.admin.navigation import TABS
from acquisition.describing import pairs as describing
from acquisition.models import Errand
from acquisition.reading import read_pairs
from acquisition.recruiting import payments, ways_in
from acquisition.simulation import rehearsal
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from tests.acquisition.admin.form_table import C, campaign, draft, more_sources, report, running
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.recruiting.people import Guest
from tests.acquisition.steering.scenes import one_paraphrase
from tests.support.campaigns import NO_GOLD, api_client, make_campaign, researcher
from tests.support.jobs import as_file, make_job
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def words(address, client=None):
    markup = (client or signed_in()).get(address, follow=True).text
    main = markup[markup.index('<main class="wb">') : markup.index("</main>")]
    return " ".join(strip_tags(re.sub(r"<(code|script)\b.*?</\1>", "", main, flags=re.S).replace("<", " <")).split())


def test_a_rehearsal_says_what_has_changed_since_and_keeps_its_currency():
    draft()
    errand = rehearsal.request(campaign(), researcher(), workers=6, quality="careful")
    result = {"cost": "49.27", "currency": "USD", "accepted": 1, "tasks": 1, "hours": 1}
    Errand.objects.filter(pk=errand.pk).update(state="done", result=result)
    lifecycle.update(campaign(), {"name": "Renamed", "texts": {"consent": "Agreed."}}, None)
    assert "out of date" not in words(C + "setup/launch/")
    lifecycle.update(campaign(), {"currency": "EUR", "crowd_size": 9}, None)
    more_sources()
    shown = words(C + "setup/launch/")
    assert "out of date" in shown and "crowd size, currency, sources" in shown and "49.27 USD" in shown
    del result["currency"]  # as the first release stored it
    Errand.objects.update(result=result)
    assert "49.27 in the currency of that time" in words(C + "setup/launch/")


def test_what_is_spent_and_what_is_left_add_up_to_the_budget():
    one_paraphrase(prices={"paraphrase": 3_930_000}, fee=Decimal("0.5"), budget=20_000_000)
    assert campaign().spent == 5_895_000
    shown = words(C + "pay/")
    assert "Spent, USD 5.90 Left in the budget 14.10" in shown
    assert "Piece rates 3.93" in shown and "Platform fees 1.97" in shown


def test_a_simulated_crowd_has_no_hourly_pay():
    study = make_campaign(1, preset="pilot", rounds=1, prices={"paraphrase": 100_000})
    simulate(study, Mix(careful=1), seed=1)
    assert campaign().spent and payments.median_hourly(study) is None
    assert "Simulated workers are left out" in words(C + "pay/")


def test_a_viewer_gets_from_the_pages_what_rest_gives_and_the_team_page_says():
    running()
    viewer = signed_in(campaign(), "viewer")
    assert api_client("viewer").get("/api/v1/campaigns/study/").json()["worker_url"] is None
    team = viewer.get(C + "team/").text
    assert campaign().key not in team and "Pause" not in team
    assert "not payout files, invitation links" in words(C + "team/", viewer)
    assert viewer.get(C + "recruiting/invitations.csv").status_code == 403


def test_an_unused_invitation_can_be_revoked_and_a_used_one_stays():
    running()
    used, ticked, by_rest, kept = ways_in.invite(campaign(), ["a", "b", "c", "d"], None)
    Guest(campaign(), used.url)
    Tab(signed_in(), C + "recruiting/invitations/").press("Revoke the ticked links", {"link": [ticked.pk, used.pk]})
    answer = api_client().post("/api/v1/campaigns/study/invitations/revoke/", {"urls": [by_rest.url]}, format="json")
    assert answer.json() == {"revoked": 1}
    assert [Client().get(each.url).status_code for each in (used, ticked, by_rest, kept)] == [200, 404, 404, 200]
    listed = signed_in().get(C + "recruiting/invitations.csv").getvalue().decode("utf-8-sig")
    assert [row["label"] for row in csv.DictReader(io.StringIO(listed))] == ["a", "d"]


def test_deleting_a_report_asks_first():
    report()
    address = f"/admin/describe/reports/{Errand.objects.get().pk}/delete/"
    assert f'href="{address}"' in signed_in().get("/admin/describe/").text
    assert "cannot be undone" in words(address) and Errand.objects.exists()


def test_a_report_describes_its_baseline_in_words():
    rows = [
        {"source": f"fox {n} runs", "paraphrase": f"fox {n}" if n % 2 else "a hen", "label": n % 2} for n in range(40)
    ]
    found = describing.describe_pairs(
        read_pairs(as_file(rows), name="pairs.jsonl"), name="A", language="zh", profile=False
    )
    Errand.objects.create(user=researcher(), kind="describe", state="done", result=found)
    shown = words(f"/admin/describe/reports/?id={Errand.objects.get().pk}")
    assert found["baseline"]["best"]["description"] in shown and found["baseline"]["best"]["variant"] not in shown


def test_no_page_shows_an_internal_name():
    studies = [make_campaign(launch=False, **NO_GOLD), make_job(raters=3, launch=False)]
    for study in studies:
        lifecycle.update(study, {"crowd_size": 2, "gold_max_miss": 0.2, "prices": {study.kinds[0]: 1}}, None)
    ways_in.set_recruiter(campaign(), {"platform": "other", "tasks": 5, "finish_url": "https://example.org/"}, None)
    addresses = [pages.url(study, name) for study in studies for tab in TABS[study.PLURAL] for name, *_ in tab.pages]
    found = {address: re.findall(r"\b[a-z]+_[a-z_]+\b|\bHITs?\b", words(address)) for address in addresses}
    assert {address: names for address, names in found.items() if names} == {}
