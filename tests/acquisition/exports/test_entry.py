"""How each text was entered: on its row, as a filter on every download, and in the figures."""

import random
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command

from acquisition import migrations
from acquisition.jobs import drawing
from acquisition.models import Job
from acquisition.recruiting import erasure
from acquisition.release.formats import FORMATS
from acquisition.setup.presets import PRESETS
from acquisition.studies import lifecycle
from hits.texts import entry
from tests.acquisition.campaigns.utterances.helpers import download, lines
from tests.acquisition.exports.test_withdrawn_work import as_text
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import Person, api_client, make_campaign, researcher
from tests.support.jobs import make_job, work_through
from tests.support.researchers import open_and_wait, signed_in

[_FILE] = Path(migrations.__file__).parent.glob("*_how_texts_were_entered.py")
MIGRATION = import_module(f"acquisition.migrations.{_FILE.stem}")
COUNTS = {"typed": {"typed": "40"}, "pasted": {"pasted": "40"}, "inserted": {"typed": "1"}, "unknown": {}}


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (None, "unknown"),
        ({"typed": 10, "pasted": 5}, "pasted"),
        ({"typed": 2, "pasted_input": 3, "pasted": 4}, "typed"),
        ({"typed": 2, "pasted_input": 2, "pasted": 4}, "inserted"),
        ({"tab_switches": 0}, "inserted"),
    ],
)
def test_half_of_the_text_decides(counts, expected):
    assert entry.of("ten signs.", counts) == expected


def test_stored_counts_are_read_by_the_same_rule():
    chance = random.Random(1)
    for _ in range(300):
        text = "x" * chance.randint(1, 12)
        counts = {name: chance.randint(0, 7) for name in ("typed", "pasted", "pasted_input")}
        assert MIGRATION._entry(text, counts) == entry.of(text, counts)


def test_every_new_study_asks_for_own_words():
    assert Job().no_ai_notice and Job().block_paste
    assert not any({"no_ai_notice", "block_paste"} & preset.keys() for preset in PRESETS.values())


@pytest.mark.django_db(transaction=True)
def test_rows_downloads_and_figures_have_the_entry(tmp_path):
    campaign = make_campaign(4, preset="pilot", rounds=1, material="utterances")
    assert "Do not use chatbots" in signed_in().get(campaign.worker_url).text
    person, left = Person(campaign), list(COUNTS)
    while person.page.kind != "done":
        if person.page.kind == "paraphrase":
            name = left.pop(0)
            person.do(text=f"Bridge {name}word stands.", **COUNTS[name])
        else:
            person.do(answer="yes")
    job = make_job(0, launch=False)
    drawing.draw(job, campaign, None, 1, researcher())
    work_through(lifecycle.launch(job, None), lambda page: {"score": 7})

    assert [row["entry"] for row in lines("corpus.jsonl")] == list(COUNTS)
    for name in FORMATS.keys() - {"votes.jsonl"}:
        text = as_text(name, download(f"{name}?entry=typed"))
        assert [each for each in COUNTS if f"{each}word" in text] == ["typed"], name
    [pasted] = lines("corpus.jsonl?entry=pasted")
    assert {vote["task"] for vote in lines("votes.jsonl?entry=pasted")} == {pasted["id"]}
    release = as_text("release.zip", download("release.zip?entry=typed"))
    assert "hold only the paraphrases whose entry is typed" in release and "1 (25%) as pasted" in release
    assert "cannot show whether a chatbot's answer was retyped" in release
    assert api_client().get(f"{API}report/").json()["entry"] == dict.fromkeys(COUNTS, 1)
    assert api_client().get(f"{API}corpus.csv?entry=human").status_code == 400

    call_command("export", "study", "--entry", "pasted", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == download("corpus.csv?entry=pasted")
    owner, admin = signed_in(), "/admin/campaigns/study/"
    assert 'data-figure="entry-typed">25%' in open_and_wait(owner, admin)
    assert "release.zip?entry=pasted" in owner.get(f"{admin}corpus/?entry=pasted").text
    sent = owner.get(f"{admin}corpus/corpus.csv?entry=pasted")
    assert b"".join(sent.streaming_content) == download("corpus.csv?entry=pasted")
    assert "Use one of typed" in owner.get(f"{admin}corpus/corpus.csv?entry=human", follow=True).text

    campaign.sentences.update(entry="unknown")
    MIGRATION.note_entries(apps, None)
    assert [row["entry"] for row in lines("corpus.jsonl")] == list(COUNTS)
    erasure.erase(campaign, person.worker, None)
    assert {row["entry"] for row in lines("corpus.jsonl?include=all")} == {"unknown"}
