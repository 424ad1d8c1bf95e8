from django.utils import timezone

from acquisition.backup import hold
from acquisition.notifications import webhooks
from tests.acquisition.notifications.receivers import background, with_address
from tests.acquisition.recruiting.people import CENT
from tests.acquisition.steering.scenes import one_paraphrase
from tests.support.axe import assert_accessible
from tests.support.campaigns import make_campaign, researcher
from tests.support.jobs import make_job, work_through
from tests.support.researchers import share_session, signed_in


def test_they_fit_a_phone_and_are_accessible(transactional_db, live_server, new_page, hook, inbox):
    with_address()
    one_paraphrase((True, True), (True, True), name="Bridges of the north")
    make_campaign(launch=False, slug="draft", name="News headlines")
    job = make_job(3, prices={"rating": CENT}, budget=CENT, name="Ratings of the pilot")
    webhooks.add(job, f"{hook.url}/services/{'T0123456789' * 6}", researcher())
    hook.answer = (500, {}, "")
    work_through(job, lambda page: {"score": "7"})
    background()
    job.webhooks.create(url="https://hooks.example/of-a-leaver", added_by="leaver", enabled=False)
    hold.hold(timezone.now())
    page, visitor = (new_page(viewport={"width": 360, "height": 740}) for _ in range(2))
    share_session(signed_in(), page, live_server)
    visits = {
        page: ["", "account/", "jobs/job/notifications/", "jobs/job/restore/"],
        visitor: ["login/", "password_reset/"],
    }
    for tab, addresses in visits.items():
        for address in addresses:
            assert tab.goto(f"{live_server.url}/admin/{address}").ok
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address
            assert_accessible(tab)
