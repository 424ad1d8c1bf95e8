import pytest

from acquisition.background import work
from acquisition.campaigns import starter
from tests.hits.in_browser.working import PHONE, assert_usable, catch_up, click, consent, kind, press, stop_asking_again
from tests.support.campaigns import assert_verified, expire_leases, make_campaign
from tests.support.jobs import make_job
from tests.support.loopback import serving

ONE_STEP = {"preset": "pilot", "rounds": 1, "paraphrases_per_input": 1, "vote_lead": 1, "max_votes": 1}
PRICES = {"paraphrase": 50_000, "grammaticality": 10_000, "equivalence": 20_000}
TRUTH = {(unit.text_a, unit.text_b): unit.answer for unit in starter.of_material("sentences", "gold")}
REWRITE = "Yes, not many ynots here"

pytestmark = pytest.mark.usefixtures("served")


def true_key(page):
    texts = page.locator("[data-text=a], [data-text=b]").all_text_contents()
    return "y" if TRUTH.get((*texts, "")[:2], True) else "n"


def test_y_n_and_enter_do_a_whole_campaign_on_a_phone_and_every_page_is_accessible(new_page):
    campaign = make_campaign(**ONE_STEP, gold_min_seen=2, prices=PRICES, no_ai_notice=True)
    page, seen = new_page(viewport=PHONE), set()
    stop_asking_again(page)
    page.goto(campaign.worker_url)
    while True:
        if kind(page) not in seen:
            assert_usable(page)
        seen.add(kind(page))
        if kind(page) == "done":
            break
        if kind(page) == "wait":
            catch_up(page)
            continue
        if kind(page) == "paraphrase":
            page.keyboard.type(REWRITE)
            page.keyboard.press("Enter")  # on to the gold question
        press(page, true_key(page), "Enter")
    assert seen == {"welcome", "practice", "paraphrase", "grammaticality", "equivalence", "wait", "done"}
    worker, written = campaign.workers.get(), campaign.sentences.get()
    # The question beside their text is the first of their probation.
    assert (worker.gold_seen, worker.gold_missed, written.text, written.status) == (2, 0, REWRITE, "accepted")
    assert f"Tasks done: 4 · Earned: {worker.earned / 1e6:.2f} USD" in page.inner_text("header")
    assert_verified()


def test_a_whole_campaign_works_without_javascript_and_records_no_signs(join):
    campaign = make_campaign(**ONE_STEP, prices=PRICES)
    page = join(campaign, java_script_enabled=False)
    assert "Pay for this task: 0.05 USD" in page.inner_text("main") and page.is_hidden("#changed")
    page.fill("#text", REWRITE)
    click(page)
    for expected in ("grammaticality", "equivalence"):
        work.drain()
        click(page)
        assert kind(page) == expected and page.is_visible(".instructions .prose")
        page.check("[value=yes]")
        click(page)
    work.drain()
    click(page)
    assert kind(page) == "done" and campaign.sentences.get().status == "accepted"
    assert [task.signals for task in campaign.assignments.all()] == [None] * 3


@pytest.mark.parametrize("job_kind", ["rating", "audit"])
def test_a_jobs_page_is_usable_in_the_dark(join, job_kind):
    page = join(make_job(kind=job_kind), color_scheme="dark")
    assert kind(page) == job_kind
    assert_usable(page)


def test_an_error_a_warning_a_notice_and_the_ways_out_are_usable_in_the_dark(join, served):
    campaign = make_campaign(**ONE_STEP)
    page = join(campaign, color_scheme="dark")
    page.fill("#text", "...")
    click(page)
    assert page.is_visible(".error") and page.is_visible("#vanished")
    assert_usable(page)
    expire_leases(campaign)
    page.fill("#text", "Late" * 100)
    click(page)
    assert page.is_visible(".notice")
    assert_usable(page)
    click(page, "a.withdraw")
    assert_usable(page)
    page.goto(served + "/w/unknown/")
    assert_usable(page)


def test_instructions_are_open_until_the_first_answer_and_then_one_click_away(join):
    page = join(make_campaign(2, **ONE_STEP))
    stop_asking_again(page)
    page.reload()
    assert page.is_visible(".instructions .prose")
    page.fill("#text", REWRITE)
    press(page, "Enter")
    assert kind(page) == "paraphrase" and page.is_hidden(".instructions .prose")
    page.click("summary")
    assert page.is_visible(".instructions .prose")
    page.fill("#text", REWRITE)
    press(page, "Enter")
    catch_up(page)
    assert kind(page) == "grammaticality" and page.is_visible(".instructions .prose")


def test_the_enter_that_ends_a_composition_and_a_held_enter_send_nothing(join):
    page = join(make_campaign(**ONE_STEP))
    page.fill("#text", "桥")
    page.evaluate("task.addEventListener('submit', (event) => { event.preventDefault(); window.sent = true })")
    for flags in ({"isComposing": True}, {"keyCode": 229}, {"repeat": True}, {}):
        page.dispatch_event("#text", "keydown", {"key": "Enter", **flags})
        assert page.evaluate("Boolean(window.sent)") == (not flags)


def test_the_second_half_of_a_double_click_skips_nothing(join):
    campaign = make_campaign(3, **ONE_STEP)
    page = join(campaign)
    click(page, "[name=skip]")
    page.dispatch_event("[name=skip]", "click", {"detail": 2})
    page.fill("#text", REWRITE)
    click(page)
    assert list(campaign.assignments.order_by("id").values_list("state", flat=True)[:2]) == ["skipped", "submitted"]


def test_the_wait_page_asks_again_by_itself_ever_more_slowly(join):
    page = join(make_campaign(**ONE_STEP))
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.fill("#text", REWRITE)
    click(page)
    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request))
    for count, wait in enumerate((2000, 4000, 8000)):
        page.clock.run_for(wait - 100)
        assert (kind(page), len(asked)) == ("wait", count)
        if count == 2:
            work.drain()
        with page.expect_navigation():
            page.clock.run_for(100)
    assert kind(page) == "grammaticality"


def test_a_worker_who_arrives_by_a_link_from_another_site_joins_once_and_resumes(page):
    campaign = make_campaign(**ONE_STEP)
    assert "//localhost" in campaign.worker_url  # another site than 127.0.0.1, not just another port
    link = f'<a href="{campaign.worker_url}">Take part</a>'
    with serving(lambda *request: (200, {"Content-Type": "text/html"}, link)) as elsewhere:
        page.goto(elsewhere)
        click(page, "a")
        consent(page)
        page.fill("#text", REWRITE)
        page.goto(elsewhere)
        click(page, "a")
    click(page)
    assert campaign.workers.get().done == 1
