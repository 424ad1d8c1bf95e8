import pytest

from acquisition.campaigns import gold
from acquisition.studies import lifecycle
from tests.acquisition.setup.helpers import API, SETUP, file
from tests.support.campaigns import api_client, make_campaign

pytestmark = pytest.mark.django_db


def units(*answers):
    return file("kind,text_a,answer\n" + "".join(f"grammaticality,Dog the bark.,{answer}\n" for answer in answers))


def send(*answers):
    return api_client().post(f"{API}gold/", {"file": units(*answers)}).json()


def stored(campaign):
    return [unit.expected["answer"] for unit in gold.own(campaign)]


def test_a_draft_takes_the_correction_and_a_launched_campaign_reports_it():
    campaign = make_campaign(launch=False)
    send("yes")
    assert (send("no")["replaced"], stored(campaign)) == (1, [False])
    assert send("no")["skipped"] == [{"line": 2, "reason": "Already a gold unit."}]
    lifecycle.launch(campaign, None)
    [skip] = send("yes")["skipped"]
    assert skip["reason"].startswith("Conflict") and stored(campaign) == [False]


def test_a_file_that_contradicts_itself_says_so():
    campaign = make_campaign(launch=False)
    [skip] = send("no", "yes")["skipped"]
    assert (skip["line"], skip["reason"][:8], stored(campaign)) == (3, "Conflict", [False])


@pytest.mark.parametrize(
    ("language", "yes", "no"), [("de", "Ja", "nein"), ("es-MX", "sí", "NO"), ("tr", "evet", "hayır")]
)
def test_answers_may_be_in_the_campaigns_language(owner, language, yes, no):
    campaign = make_campaign(launch=False, language=language)
    send(yes)
    assert stored(campaign) == [True]
    page = owner.post(f"{SETUP}gold/", {"file": units(no)}, follow=True).text
    assert stored(campaign) == [False] and "took the place of an earlier answer: 1" in page
