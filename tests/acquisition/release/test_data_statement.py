"""The data statement, and its totals of workers' answers."""

import io
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from acquisition.release.statement import FILE, merged
from acquisition.studies import lifecycle
from hits.work import joining
from tests.acquisition.recruiting.people import CENT, Guest
from tests.support.campaigns import NO_GOLD, api_client, make_campaign


@given(st.lists(st.integers(0, 12), max_size=7))
@example([20, 2])
@example([5, 4, 4, 4])
def test_no_small_group_is_shown_or_left_over_from_the_total(sizes):
    groups = dict(enumerate(sizes))
    shown, rest = merged(groups)
    assert shown.items() <= groups.items()
    assert sum(shown.values()) + rest == sum(sizes)
    if shown:
        assert min(shown.values()) >= 5
        assert rest == 0 or (rest >= 5 and rest != 4 * (len(groups) - len(shown)))
    if not any(0 < size < 5 for size in sizes):
        assert rest == 0


@pytest.mark.django_db
def test_the_statement_counts_those_whose_work_counts():
    choices = ["English", "German", "Welsh", "Basque", "Manx"]
    language = {"name": "lang", "text": "First | language?", "when": "before", "choices": choices, "admit": choices[:4]}
    questions = [language, {"name": "job", "text": "Your job?", "when": "before"}]
    study = make_campaign(20, questions=questions, prices={"paraphrase": 10 * CENT}, **NO_GOLD)
    study = lifecycle.update(study, {"texts": {"consent": "You may stop."}}, None)
    people = [Guest(study, study.worker_url) for _ in range(14)]
    for person, answer in zip(people, ["English"] * 7 + ["German"] * 5 + ["Welsh", "Manx"], strict=True):
        person.send(q_lang=answer, q_job="lighthouse keeper")
    for person in people[:-1]:
        person.answer()
    joining.withdraw(people[0].worker)

    release = zipfile.ZipFile(io.BytesIO(api_client().get("/api/v1/campaigns/study/release.zip").getvalue()))
    text = release.read(FILE).decode()

    for said in (
        "People whose work counts: 12. Of these, 12 wrote paraphrases and 0 judged them.",
        "### First \\| language?",
        "| English | 6 |\n| Other answers, merged | 6 |",
        "screened out, and did no task: under 5.",
        "13 through an open link",
        "USD an hour",
        "before their first task: 12.\n\n```text\nYou may stop.\n```",
        "To be filled in by the researcher:** who approved the study.",
    ):
        assert said in text
    assert not any(b"lighthouse" in release.read(name) or b"Manx" in release.read(name) for name in release.namelist())
