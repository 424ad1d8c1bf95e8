"""Systems that come late, cover little or write nothing."""

import re

import pytest

from acquisition.campaigns import machine_chains
from tests.acquisition.machines import helpers as h
from tests.support import chat as stand_in
from tests.support.campaigns import api_client, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def systems():
    return api_client().get(h.API + "report/").json()["systems"]


def paper(name):
    return " ".join(h.release()[f"paper/{name}.tex"].split()).replace("’", "'")


def test_late_and_dropped_systems_are_counted_as_they_were_judged_and_shrink_no_sample(chat):
    campaign = make_campaign(4, preset="pilot", rounds=1)
    h.upload(h.candidates(4))
    h.work_alone(campaign)
    before = [side["diversity"] for side in systems()]

    h.upload(h.candidates(1, "Late")[:1])
    h.work_alone(h.study())  # as somebody new
    writer = h.add_writer(chat)
    h.background()
    api_client().delete(f"{h.API}writers/{writer.pk}/")
    h.background()

    people, pivot, late, _ = systems()
    assert [people["diversity"], pivot["diversity"]] == before and late["diversity"]["vocabulary"] is None
    assert machine_chains.sentences(campaign).count() == 13
    assert "3 systems gave 13 texts, each for 1 to 4 of the sources; 9 were judged" in paper("methods")
    for name in ("methods", "comparison"):
        assert "Of 18 counted votes on systems' texts, 16 came from workers who also judged" in paper(name)
    assert re.search(r"Judged & 4 & 8 & 1 & 0\b", paper("comparison"))


@pytest.mark.parametrize(
    ("rows", "dash"),
    [(h.candidates(4)[::2], False), (h.candidates(4), True), (h.candidates(1)[:1], True)],
    ids=["as many as people", "only the system has two a source", "too few sources"],
)
def test_the_caption_explains_a_dash_for_diversity_if_there_is_one(rows, dash):
    campaign = make_campaign(4, preset="pilot", rounds=1)
    h.upload(rows)
    h.work_alone(campaign)

    figures = [[side["diversity"][name] for side in systems()] for name in ("vocabulary", "ngram_distance")]
    assert any(any(row) and not all(row) for row in figures) == dash
    assert ("A dash for diversity means too few accepted texts" in paper("comparison")) == dash


def test_a_long_wait_is_shown_and_a_writer_that_is_dropped_without_a_reply_is_not_in_the_paper(chat):
    campaign = make_campaign(1, preset="pilot", rounds=1)
    chat.script.append(stand_in.error(429, Retry_After="3000"))
    writer = h.add_writer(chat)
    h.upload(h.candidates(1))
    h.work_alone(campaign)
    assert re.search(r"is tried again in \d\d\sminutes", signed_in().get(h.ADMIN).text)
    api_client().delete(f"{h.API}writers/{writer.pk}/")
    h.background()
    assert "Pivot" in paper("comparison") and "Tiny" not in paper("comparison")
