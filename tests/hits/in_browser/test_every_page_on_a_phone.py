"""Under every preset and for every kind of job, each page of a worker logs no error and is usable at 360 px.

People work through the study without a browser, and Chromium looks over their shoulder at each new page.
RETOLD_TEST_SCREENSHOTS names a folder in which to keep what it saw.
"""

import itertools
import os
from pathlib import Path

import pytest

from acquisition.background import work
from acquisition.jobs import drawing
from acquisition.jobs.kinds import KINDS
from acquisition.recruiting import ways_in
from acquisition.setup.presets import PRESETS
from acquisition.simulation.visitor import Visitor
from acquisition.studies import lifecycle
from hits.kinds import check_form
from hits.models import Assignment, Invitation
from hits.views.pages import COOKIE
from tests.acquisition.campaigns.utterances.helpers import FLIGHT, running, written
from tests.acquisition.recruiting.people import DOLLAR, Guest, arrival_url, fresh
from tests.support.campaigns import NO_GOLD, Person, expire_leases, make_campaign, sentence
from tests.support.jobs import make_job

SMALL_PHONE = {"width": 360, "height": 640}
ROWS = {
    "utterances": FLIGHT,
    "benchmark": {"text": "Mia has 12 pens and gives 5 of them to her brother. How many are left?", "answer": "7"},
}
PRICES = {"paraphrase": "0.15", "grammaticality": "0.02", "equivalence": "0.04"}
FAULTS = """() => {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  const place = (element) => (element.closest("label") ?? element).getBoundingClientRect();
  const controls = "a:not(.prose a), button, summary, select, textarea, input:not([type=hidden])";
  for (const control of [...document.querySelectorAll(controls)].filter((each) => each.checkVisibility())) {
    const { width, height, left, right } = place(control);
    const narrowest = control.closest(".points") ? 24 : 44;  // a scale has eleven points in one row
    if (Math.round(height) < 44 || Math.round(width) < narrowest || left < 0 || right > innerWidth)
      faults.push(`${Math.round(width)} by ${Math.round(height)}: ${control.outerHTML.slice(0, 80)}`);
  }
  const box = document.querySelector("textarea");
  if (box && place(box).top + 44 > innerHeight) faults.push(`the box starts at ${place(box).top}`);
  const [withdraw, finish] = [".withdraw", "[name=finish]"].map((selector) => document.querySelector(selector));
  if (withdraw && finish && place(withdraw).top - place(finish).bottom < 32) faults.push("Withdraw is beside Finish");
  return faults;
}"""


class Onlooker:
    def __init__(self, page, base, name):
        self.page, self.base, self.name, self.seen, self.faults = page, base, name, set(), []
        page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")  # so it never asks again
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))

    def look(self, visitor, address, name=None):
        name = name or visitor.page.kind
        if name not in self.seen:
            self.seen.add(name)
            cookie = {"name": COOKIE, "value": visitor.client.cookies[COOKIE].value, "url": self.base}
            self.page.context.add_cookies([cookie])
            self.page.goto(address if "//" in address else self.base + address)
            self.check(name)

    def check(self, name):
        self.faults += [f"{name}: {fault}" for fault in self.page.evaluate(FAULTS)]
        if folder := os.environ.get("RETOLD_TEST_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{self.name}-{name}.png", full_page=True)


@pytest.fixture
def onlooker(new_page, served, request):
    found = Onlooker(new_page(viewport=SMALL_PHONE, has_touch=True), served, request.node.callspec.id)
    yield found
    assert not found.faults, "\n".join(found.faults)


def right_answer(page, number):
    task = Assignment.objects.filter(pk=page.hidden.get("task")).first()
    answer = check_form.word(task.gold.expected) if task and task.gold else "yes"
    text = f"Put another way, number {'i' * number}: {page.texts.get('input')}"
    return {"consent": "yes", "text": text, "answer": answer}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_campaign(onlooker, preset):
    short = {"rounds": 1, "paraphrases_per_input": 1} | ({} if preset == "pilot" else {"gold_min_seen": 4})
    campaign = running([ROWS.get(preset, {"text": sentence(0)})], preset, prices=PRICES, no_ai_notice=True, **short)
    people = [Visitor(campaign.worker_url) for _ in range(4)]
    for number, person in zip(range(200), itertools.cycle(people)):
        onlooker.look(person, campaign.worker_url)
        if person.page.kind == "done":
            break
        person.send(**right_answer(person.page, number))
        work.drain()
    expected = {"welcome", "wait", "done", *campaign.kinds}
    assert onlooker.seen == expected | ({"practice"} if campaign.uses_gold else set())


@pytest.mark.parametrize("kind", [*map(str, KINDS), "collecting"])
def test_a_job(onlooker, kind):
    if kind == "comparison":
        campaign = make_campaign(preset="pilot", rounds=1, paraphrases_per_input=2)
        texts = iter(["An old bridge of stone.", f"{sentence(0)} Truly."])
        written(campaign, lambda payload: next(texts), people=2)
        job = make_job(0, kind=kind, launch=False)
        drawing.draw(job, campaign, None, 0, None)
        job = lifecycle.launch(job, None)
    elif kind == "collecting":
        job = make_job(0, collect=1)
    else:
        job = make_job(kind=kind, **({"fluency": True, "clarity": True} if kind == "rating" else {}))
    work.drain()
    onlooker.look(Visitor(job.worker_url), job.worker_url)
    onlooker.look(Person(job), job.worker_url)
    assert onlooker.seen == {"welcome", kind}
    for step in onlooker.page.get_by_role("tab").all()[1:]:
        step.click()
        onlooker.check(step.get_attribute("data-tab"))


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_ways_in_and_out(onlooker, language):
    campaign = make_campaign(1, language=language, paraphrases_per_input=2, prices={"paraphrase": 150_000}, **NO_GOLD)
    invitation = Invitation.objects.create(pool=campaign)
    invited = Guest(campaign, invitation.url)
    onlooker.look(invited, invitation.url, "invited")
    onlooker.look(invited, f"{invited.page.action}withdraw/", "withdraw")
    expire_leases(campaign)
    onlooker.look(invited, invitation.url, "expired")
    platform = {"platform": "other", "id_parameter": "PROLIFIC_PID", "submission_parameter": "SESSION_ID"}
    sitting = {"reward": 2 * DOLLAR, "tasks": 1, "finish_url": onlooker.base + "/healthz?code={code}"}
    ways_in.set_recruiter(campaign, platform | sitting, None)
    url = arrival_url(fresh(campaign), "p1")
    onlooker.look(Visitor(url), url)
    guest = Guest(campaign, url)
    onlooker.look(guest, url, "sitting")
    guest.answer()
    onlooker.look(guest, url, "code")
    onlooker.look(guest, url + "again", "barred")
    assert onlooker.page.locator("main p").count() == 2
