"""A task's page from its stencil is the page that its template gives, whoever saw the stencil first."""

import itertools

import pytest
from django.template.loader import render_to_string

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from hits.views import task_stencils
from tests.acquisition.campaigns.utterances.helpers import FLIGHT, running
from tests.acquisition.recruiting.people import DOLLAR, arrive, fresh
from tests.hits.in_browser.test_every_page_on_a_phone import PRICES, right_answer
from tests.support.campaigns import Person, sentence

pytestmark = pytest.mark.django_db
AWKWARD = {"text": "A <b>bold</b> & {{ odd }} line,\n  and 5 more after it", "answer": "<7>"}
STUDIES = {
    "paid": ([{"text": sentence(0)}, {"text": sentence(1)}], {"prices": PRICES, "gold_min_seen": 4}),
    "utterances": ([FLIGHT, {"text": "Wake me up", "intent": "alarm"}], {"taboo_words": 2, "gold_min_seen": 2}),
    "benchmark": ([AWKWARD, {"text": "What is 3 and 4?", "answer": "7"}], {"gold_min_seen": 2, "highlight": False}),
    "pilot": ([{"text": sentence(0)}], {"language": "de", "no_ai_notice": True, "block_paste": True}),
}


@pytest.mark.parametrize("preset", STUDIES)
def test_every_page_equals_its_template(preset, monkeypatch):
    from_stencil, compared = task_stencils.render, set()

    def both(template, context):
        page = from_stencil(template, context)
        assert page == render_to_string(template, context)
        compared.add(context["kind"])
        return page

    monkeypatch.setattr(task_stencils, "render", both)
    rows, settings = STUDIES[preset]
    campaign = running(rows, preset, rounds=2, paraphrases_per_input=1, max_votes=1, vote_lead=1, **settings)
    ways_in.set_recruiter(campaign, {"platform": "prolific", "reward": DOLLAR, "tasks": 30}, None)
    people = [Person(campaign), arrive(fresh(campaign), "p1"), Person(campaign)]
    for number, person in zip(range(36), itertools.cycle(people)):
        if number == 18:
            lifecycle.update(fresh(campaign), {"name": "A <new> name", "lease_minutes": 7}, None)
        if person.page.kind != "done":
            person.send(**right_answer(person.page, number))
            work.drain()
    assert compared == set(campaign.kinds)
