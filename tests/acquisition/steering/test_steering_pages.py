import pytest

from acquisition.admin import pages
from acquisition.admin.steering import log, workers
from acquisition.simulation.crowd import Mix, simulate
from hits.trust import gold
from hits.work import answering
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.support.axe import assert_accessible
from tests.support.campaigns import NO_GOLD, make_campaign
from tests.support.jobs import make_job, work_through
from tests.support.researchers import share_session, signed_in

pytestmark = pytest.mark.django_db


def text_of(response):
    assert response.status_code == 200
    return response.content.decode()


def test_every_page_of_a_draft_says_what_to_do_next():
    campaign, client = make_campaign(launch=False), signed_in()
    for name, words in [
        ("review", "Nothing to review"),
        ("stalls", "Nothing is stalled"),
        ("workers", "Nobody has joined"),
        ("gold", "no gold yet"),
        ("log", "Add sources"),
    ]:
        assert words in text_of(client.get(pages.url(campaign, name), {"start": "x", "after": "9" * 30, "q": "\0"}))


def test_the_buttons_of_the_chain_view_rule_end_and_add_a_round():
    (campaign, sentence), client = one_paraphrase((True, True), (True, True)), signed_in()
    ruling = pages.url(campaign, "overrule", sentence.pk)
    assert "valid choice" in text_of(client.post(ruling, {"kind": "style", "answer": "no"}, follow=True))
    client.post(ruling, {"kind": "equivalence", "answer": "no"})
    assert fresh(sentence).status == "not_equivalent"
    assert "Equivalent: ruled no" in " ".join(text_of(client.get(ruling)).split())
    confirmation = text_of(client.get(pages.url(campaign, "add_round")))
    assert "1 finished chain reopens" in confirmation
    assert "more tasks, costing about 0.00 USD" in " ".join(confirmation.split())
    client.post(pages.url(campaign, "add_round"), {"number": 2})
    client.post(pages.url(campaign, "end_chain", sentence.chain_id))
    assert verbs(campaign)[-3:] == ["overrule", "add_round", "end_chain"]


def test_a_stall_is_shown_with_its_remedy():
    (campaign, sentence), client = one_paraphrase((True, True), (True,)), signed_in()
    campaign.workers.filter(assignments__hit__kind="grammaticality", done=1).update(seen_at="2000-01-01T00:00Z")
    for worker in campaign.workers.filter(seen_at__year__gt=2000):
        answering.ask(worker)
    shown = text_of(client.get(pages.url(campaign, "stalls")))
    assert "has stalled" in shown and "Decide yes" in shown
    client.post(pages.url(campaign, "decide_task", campaign.hits.get(open=True).pk))
    assert fresh(sentence).status == "accepted"


def test_a_workers_text_stays_text_and_a_viewer_gets_no_buttons():
    campaign = make_campaign(1, gold_min_seen=0, gold_rate=0.01)
    worker = join(campaign)
    answer(worker, "<script>alert(1)</script>")
    campaign.sentences.update(flagged=True)
    editor, viewer = signed_in(), signed_in(campaign, "viewer")
    made = {"kind": "grammaticality", "answer": "yes", "explanation": "<script>alert(2)</script>"}
    editor.post(pages.url(campaign, "make_gold", campaign.sentences.get().pk), made)
    editor.post(pages.url(campaign, "worker", worker), {"move": "reinstate", "reason": "<script>alert(3)</script>"})
    for name, *args in [("review",), ("stalls",), ("worker", worker), ("log",), ("gold",)]:
        address = pages.url(campaign, name, *args) + "?page=99"
        shown, seen_by_viewer = text_of(editor.get(address)), text_of(viewer.get(address))
        assert "&lt;" in shown and "<script>alert" not in shown
        main = seen_by_viewer.split('<main class="wb">')[1].split("</main>")[0]
        assert main.count("<button") == main.count("data-copy")
    assert viewer.post(pages.url(campaign, "worker", worker), {"move": "exclude"}).status_code == 403


def test_retiring_a_unit_names_the_workers_whom_it_touched():
    campaign, client = make_campaign(1, gold_min_seen=2, check_writers=False), signed_in()
    worker = join(campaign)
    for _ in range(2):
        unit = answering.ask(worker).hit
        answer(worker, not unit.expected["answer"])
    address = pages.url(campaign, "retire_gold", unit.pk)
    assert "Missed by 1 of 1" in " ".join(text_of(client.get(address)).split())
    assert f"too many to pass it: {worker}" in text_of(client.post(address, follow=True))
    assert "They stay excluded" in text_of(client.get(pages.url(campaign, "worker", worker)))


def test_workers_and_the_log_are_paged_without_gaps(monkeypatch):
    monkeypatch.setattr(workers, "PAGE", 2)
    monkeypatch.setattr(log, "PAGE", 2)
    campaign, client = make_campaign(1, **NO_GOLD), signed_in()
    joined = [join(campaign) for _ in range(3)]
    first = client.get(pages.url(campaign, "workers")).context
    second = client.get(pages.url(campaign, "workers"), {"after": first["after"]}).context
    assert [row.worker for row, *_ in first["rows"] + second["rows"]] == joined and second["after"] is None
    newest = client.get(pages.url(campaign, "log")).context
    oldest = client.get(pages.url(campaign, "log"), {"before": newest["before"]}).context
    assert [action.verb for action, *_ in newest["entries"] + oldest["entries"]] == verbs(campaign)[::-1]


def test_a_job_has_the_same_pages_for_workers_gold_and_log():
    job, client = make_job(2), signed_in()
    worker = work_through(job, lambda page: {"score": "7"}).worker
    for words, *address in [("Rating", "workers"), ("median for rating", "worker", worker), ("Gold is off", "gold")]:
        assert words in text_of(client.get(pages.url(job, *address)))
    assert "Launch" in text_of(client.get(pages.url(job, "log")))


@pytest.mark.django_db(transaction=True)
def test_the_queue_is_worked_by_keyboard_and_every_page_is_accessible(live_server, page):
    campaign = make_campaign(1, rounds=2, gold_min_seen=2, max_votes=3, vote_lead=None)
    simulate(campaign, Mix(careful=4))
    campaign.sentences.update(flagged=True, meaning=0.2)
    first, second, *_ = campaign.sentences.order_by("id")
    share_session(signed_in(), page, live_server)
    page.goto(live_server.url + pages.url(campaign, "review"))

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    press("n")
    assert fresh(first).status == "not_equivalent" and second.text in page.inner_text("#question")
    assert_accessible(page)
    press("u")
    assert fresh(first).status == "accepted" and first.text in page.inner_text("#question")
    for key in "jkj":
        press(key)
    page.keyboard.press("g")
    press("Y")
    unit = gold.units(campaign.pk).last()
    assert (unit.payload["b"], unit.expected) == (second.text, {"answer": True})
    for address in [
        ("workers",),
        ("worker", first.worker),
        ("gold",),
        ("log",),
        ("make_gold", first.pk),
        ("overrule", first.pk),
    ]:
        page.goto(live_server.url + pages.url(campaign, *address))
        assert_accessible(page)
