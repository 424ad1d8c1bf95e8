import pytest

from acquisition.recruiting import erasure
from acquisition.simulation.visitor import Visitor
from hits.db.locking import locked
from hits.models import Invitation
from hits.recruiting import sittings
from hits.work import leasing
from tests.acquisition.recruiting.people import Guest, arrive, recruited_campaign, whole_database
from tests.support.campaigns import NO_GOLD, Person, assert_verified, expire_leases, make_campaign
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db
TYPED = "Half a <thought>"
SHOWN = "Half a &lt;thought&gt;"


def test_an_invitation_opened_elsewhere_says_so_with_the_text_and_can_be_brought_back():
    campaign = make_campaign(preset="pilot", language="en")
    url = Invitation.objects.create(pool=campaign).url
    first = Guest(campaign, url)
    task = first.page
    Visitor(url).send()
    markup = first.send(text=TYPED).markup
    assert first.status == 409 and "in another browser" in markup and SHOWN in markup
    assert url.split("/")[-2] not in markup and not campaign.assignments.filter(state="submitted").exists()
    first.open(url)
    first.send()
    first.send(task, text=TYPED)
    assert campaign.assignments.get(state="submitted").answer == {"text": TYPED}


def test_a_browser_that_has_lost_its_cookie_gets_both_boxes_back_unless_another_site_sent_them():
    person = Person(make_job(0, collect=1))
    page, fields = person.page, {"first": "The first", "text": TYPED}
    person.client.cookies.clear()
    assert f"The first\n{SHOWN}" in person.send(**fields).markup and person.status == 404
    assert SHOWN not in person.client.post(page.action, fields, headers={"Sec-Fetch-Site": "cross-site"}).text


def rewriting_an_erased_text():
    values = {"paraphrases_per_input": 1, "rounds": 2, "validate": "end", "prices": {"paraphrase": 50_000}}
    campaign = make_campaign(**values, **NO_GOLD, vote_lead=1, max_votes=1)
    author = Person(campaign)
    author.do(text="Something private")
    writer = Person(campaign)
    while writer.page.kind != "paraphrase":
        writer.do(answer="yes")
    assert writer.page.texts["input"] == "Something private"
    erasure.erase(campaign, author.worker, None)
    return writer


def test_a_task_taken_back_by_an_erasure_says_so_and_is_paid_but_its_answer_is_not_kept():
    writer = rewriting_an_erased_text()
    markup = writer.send(text=TYPED).markup
    assert "was erased" in markup and "ran out" not in markup and SHOWN in markup
    assert writer.worker.earned == 50_000 and TYPED not in whole_database()
    assert_verified()


def test_a_reload_gives_that_cause_too():
    writer = rewriting_an_erased_text()
    markup = writer.open(writer.page.action).markup
    assert "was erased" in markup and "ran out" not in markup


def test_an_old_page_of_a_task_that_was_then_answered_does_not_blame_the_time():
    campaign = make_campaign(preset="pilot")
    person = Person(campaign)
    old = person.page
    expire_leases(campaign)
    person.send(text="The first answer")
    person.send(text="The first answer")
    markup = person.send(old, text=TYPED).markup
    assert "Your first answer stands" in markup and "ran out" not in markup and SHOWN in markup


@pytest.mark.parametrize(("verified", "cause"), [(True, "given your place back"), (False, "does not know this visit")])
def test_a_place_that_ended_on_the_platform_says_so_with_the_text(verified, cause):
    campaign = recruited_campaign(prices={"paraphrase": 50_000})
    guest = arrive(campaign, "p1")
    campaign.sittings.update(verified=verified)
    with locked(campaign.pk) as pool:
        leasing.release(pool, leasing.current(guest.worker), "expired")
        sittings.deny(pool, campaign.sittings.get())
    markup = guest.send(text=TYPED).markup
    assert cause in markup and SHOWN in markup and guest.worker.earnings == 0
