"""Each kind, from the form that creates the job to the download of its results."""

import json

import pytest
from playwright.sync_api import expect

from acquisition.background import work
from acquisition.models import Job
from acquisition.simulation.crowd import Mix, simulate
from tests.support.alignment import EXAMPLE_LINKS, A, B, Keyboard, Mouse, align_example, readable
from tests.support.axe import assert_accessible
from tests.support.campaigns import NO_GOLD, expire_leases, make_campaign, researcher
from tests.support.jobs import as_file, pair_rows
from tests.support.researchers import share_session

pytestmark = pytest.mark.django_db(transaction=True)


class Researcher:
    def __init__(self, page, base):
        self.page, self.base = page, base

    def create(self, kind, rows=None, query="", language="en"):
        self.page.goto(f"{self.base}/admin/new-job/{query}")
        self.page.fill("[name=name]", "A job")
        self.page.fill("[name=raters]", "1")
        self.page.fill("[name=language]", language)
        self.page.fill("[name=size]", "1")
        self.page.check(f"[name=kind][value={kind}]")
        self.press("Create the job")
        if rows:
            file = {"name": "pairs.jsonl", "mimeType": "text/plain", "buffer": as_file(rows).read()}
            self.page.set_input_files("#pairs [type=file]", file)
            self.press("Upload pairs")

    def press(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).click()

    def launch_for(self, worker):
        self.press("Launch")
        worker.goto(self.page.input_value("#worker-link"))
        worker.check("[name=consent]")
        with worker.expect_navigation():
            worker.keyboard.press("Enter")
        return worker

    def results(self):
        work.drain()
        self.page.reload()
        expect(self.page.locator(".badge.finished")).to_be_visible()
        assert_accessible(self.page)
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name="Download JSONL").click()
        return [json.loads(line) for line in download.value.path().read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def admin(page, live_server, client, settings):
    settings.BASE_URL = live_server.url
    client.force_login(researcher())
    share_session(client, page, live_server)
    return Researcher(page, live_server.url)


@pytest.fixture
def campaign():
    campaign = make_campaign(1, rounds=1, paraphrases_per_input=3, max_votes=1, vote_lead=1, **NO_GOLD)
    simulate(campaign, Mix(careful=5), seed=1)
    return campaign


def type_and_send(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def tab_to(page, name):
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(f"[name={name}]:focus").count():
            return
    raise AssertionError(f"Tab never reaches {name}")


def test_rating_by_keyboard_without_javascript(admin, new_page):
    admin.create("rating", pair_rows(1))
    assert_accessible(admin.page)
    admin.page.check("[name=fluency]")
    admin.press("Save settings")
    admin.page.fill("#pay [name=rating]", "0.02")
    admin.press("Save prices")
    admin.page.fill("[name=rating_question]", "How alike are these?")
    admin.press("Save texts")
    worker = admin.launch_for(new_page(java_script_enabled=False))
    expect(worker.locator("[data-page=rating] h1")).to_have_text("How alike are these?")
    tab_to(worker, "score")
    type_and_send(worker, *["ArrowRight"] * 7, "Tab", "ArrowRight", "Tab", "N", "Shift+Tab")
    (row,) = admin.results()
    assert (row["mean"], row["fluency"], row["phenomenon"], Job.objects.get().spent) == (7, 1, "negation", 20_000)


def test_collecting_and_rating_with_the_digit_keys(admin, new_page):
    admin.create("rating")
    admin.page.fill("[name=collect]", "1")
    admin.press("Save settings")
    writer = admin.launch_for(new_page(viewport={"width": 360, "height": 700}))
    assert_accessible(writer)
    assert writer.evaluate("document.documentElement.scrollWidth") <= 360
    writer.locator("[name=first]").press_sequentially("We saw 2 owls.")
    writer.fill("[name=text]", "A pair of owls was seen.")
    tab_to(writer, "score")
    type_and_send(writer, "9")
    work.drain()
    rater = new_page()
    rater.goto(admin.page.input_value("#worker-link"))
    rater.check("[name=consent]")
    type_and_send(rater)
    assert_accessible(rater)
    type_and_send(rater, "1", "0")
    (row,) = admin.results()
    assert (row["source"], row["written"]["score"], row["mean"]) == ("We saw 2 owls.", 9, 10)


def test_an_audit_of_a_campaigns_sample(admin, new_page, campaign):
    admin.create("audit", query="?campaign=study")
    expert = admin.launch_for(new_page())
    assert_accessible(expert)
    expert.get_by_role("radio", name="Missing information").check()
    type_and_send(expert)
    (row,) = admin.results()
    assert (row["label"], row["fault"]) == (0, "missing_information")
    assert campaign.sentences.get(pk=row["paraphrase_id"]).text == row["paraphrase"]
    expect(admin.page.get_by_role("row", name="Faulty paraphrases")).to_contain_text("1 of 1")


def test_comparison_by_keyboard_without_javascript(admin, new_page, campaign):
    admin.create("comparison", query="?campaign=study")
    expert = admin.launch_for(new_page(java_script_enabled=False))
    chosen = expert.text_content("[data-page=comparison] [data-text=b]")
    tab_to(expert, "answer")
    type_and_send(expert, "ArrowDown")
    (row,) = admin.results()
    assert row[row["preferred"]] == chosen


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_alignment_keeps_its_offsets_through_emoji_and_combining_marks(admin, new_page, hands):
    admin.create("alignment", [{"source": A, "paraphrase": B}], language="nl")  # no parser, so no proposals
    annotator = hands(admin.launch_for(new_page()))
    align_example(annotator)
    annotator.page.evaluate("addEventListener('submit', () => (window.sent = true), true)")
    annotator.page.mouse.click(2, 300)  # a blank spot
    annotator.page.keyboard.press("Enter")
    assert not annotator.page.evaluate("window.sent") and not Job.objects.get().assignments.exclude(state="leased")
    annotator.submit()
    (row,) = admin.results()
    assert readable(row["annotations"][0], row["source"], row["paraphrase"]) == EXAMPLE_LINKS


def test_an_alignment_is_shown_when_its_seat_has_gone_and_restored_when_it_is_back(admin, new_page):
    admin.create("alignment", [{"source": A, "paraphrase": B}], language="nl")
    annotator = Mouse(page := admin.launch_for(new_page()))
    align_example(annotator)
    drawn = page.input_value('[name="alignment"]')
    expire_leases(Job.objects.get())
    page.reload()
    assert " ↔ " in page.text_content(".notice blockquote")
    with page.expect_navigation():
        page.click("#task .primary")
    annotator.step("event")
    assert (page.input_value('[name="alignment"]'), page.query_selector(".notice blockquote")) == (drawn, None)
