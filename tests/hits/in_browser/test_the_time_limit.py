from playwright.sync_api import expect

from acquisition.simulation.visitor import Visitor
from hits.models import Invitation
from tests.hits.in_browser.working import PHONE, assert_usable, click, consent
from tests.hits.work.test_late_answers import ONE_SEAT, PAY, SLOW, time_passes
from tests.support.campaigns import Person, make_campaign
from tests.support.jobs import make_job


def wait(page, study, minutes):
    time_passes(study, minutes)
    page.clock.fast_forward(round(minutes * 60_000))


def opened(join, study):
    page = join(study)
    page.clock.install()
    page.reload()
    return page


def test_typing_extends_the_time_the_page_warns_and_a_late_answer_is_paid(join):
    campaign = make_campaign(**ONE_SEAT)
    page, asked = opened(join, campaign), []
    warning = page.locator("#time-warning")
    page.on("request", lambda request: request.method == "POST" and asked.append(request))
    page.keyboard.type(SLOW)
    assert not asked  # a quick task costs the server nothing more
    for _ in range(4):
        wait(page, campaign, 6)
        with page.expect_response(lambda response: "extend" in response.request.post_data):
            page.keyboard.type("!")
    assert campaign.assignments.get().state == "leased" and not warning.count()
    wait(page, campaign, 4.5)
    expect(warning).to_contain_text("cannot be extended again")
    expect(warning).to_be_in_viewport()
    assert_usable(page)
    wait(page, campaign, 2)
    expect(warning).to_contain_text("You can still send your answer")
    Person(campaign)
    click(page)
    assert page.text_content(".notice blockquote") == SLOW + "!!!!"
    assert campaign.assignments.get(state="late").pay == PAY


def test_someone_who_is_thinking_is_warned_and_can_ask_for_more_time(join):
    job = make_job()
    page = opened(join, job)
    wait(page, job, 8.5)
    page.get_by_role("button", name="I need more time").click()
    expect(page.locator("#time-warning")).to_have_count(0)
    time_passes(job, 9)
    assert job.assignments.get().state == "leased"


def test_a_browser_that_was_moved_away_from_shows_its_draft_on_a_reload_and_gets_it_back(served, new_page):
    url = Invitation.objects.create(pool=make_campaign(**ONE_SEAT)).url
    page = new_page(viewport=PHONE)
    page.goto(url)
    consent(page)
    page.fill("#text", SLOW)
    Visitor(url).send()
    page.reload()
    assert "another browser" in page.inner_text("h1") and page.text_content(".notice blockquote") == SLOW
    assert_usable(page)
    page.goto(url)
    click(page)
    assert page.input_value("#text") == SLOW
