import pytest
import yaml

from tests.acquisition.campaigns.utterances.helpers import ALONE, download, jsonl, lines, running, written
from tests.acquisition.release.releases import files_of, rows
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import api_client

pytestmark = pytest.mark.django_db
TRIP = 'from [Ghent]{"entity": "city", "role": "from"} to [Leeds]{"entity": "city", "role": "to"} on [May 4](day)'


def politely(shown):
    return f"please {shown['input']}"


def add(found):
    assert api_client().post(f"{API}sources/", {"file": jsonl(found)}).json()["added"] == len(found)


def ids():
    return [row["id"] for row in lines("benchmark.jsonl")]


def test_each_question_keeps_one_id_of_its_own_as_files_are_added():
    campaign = running([{"question": "Who came?"}, {"question": "Who left?"}], "benchmark", **ALONE)
    add([{"question": "Who ran?"}, {"question": "Who sat?"}, {"question": "Who won?"}])
    written(campaign, politely)
    assert ids() == ["1", "2", "1-2", "2-2", "3"]
    add([{"id": "1-2", "question": "Who hid?"}, {"id": "1", "question": "Who sang?"}])
    written(campaign, politely)
    assert ids() == ["1", "2", "1-2", "2-2", "3", "1-2-2", "1-3"]


def test_a_source_without_an_id_goes_by_its_number():
    written(running([{"text": "book a table"}, {"text": "play a song"}], **ALONE), politely)
    assert ids() == [f"source-{row['source_id']}" for row in lines()]


def test_the_releases_benchmark_can_be_asked_and_has_no_private_column():
    needed = {"choices": ["Ann", "Bo"], "option_c": "Cy", "setting": "A race.", "answer": 1}
    row = {"id": "0004", "question": "Who won?", **needed, "note": "mail me", "rationale": "Bo led."}
    campaign = running([row], "benchmark", context_columns=["setting"], judge_columns=["answer", "rationale"], **ALONE)
    written(campaign, politely)
    own = {"question": "please Who won?", "paraphrase_id": lines()[0]["id"]}
    assert lines("benchmark.jsonl") == [row | own]
    assert rows(files_of(campaign), "benchmark.jsonl") == [{"id": "0004", **needed, **own}]


def test_roles_are_kept_and_no_token_looks_like_a_comment():
    campaign = running([{"text": TRIP, "intent": "trip"}], slots="rasa", **ALONE)
    written(campaign, lambda shown: "# #1 \\#2 -DOCSTART- Leeds from  Ghent, May 4")
    found = download("corpus.conll").decode().splitlines()
    assert [line.split("\t") for line in found if line and not line.startswith(("#", "-DOCSTART-"))] == [
        *([token, "O"] for token in ("\\#", "\\#1", "\\\\#2", "\\-DOCSTART-")),
        *(
            ["Leeds", "B-city:to"],
            ["from", "O"],
            ["Ghent", "B-city:from"],
            [",", "O"],
            ["May", "B-day"],
            ["4", "I-day"],
        ),
    ]
    for row in (lines()[0], rows(files_of(campaign), "paraphrases.jsonl")[0]):
        assert [(slot["value"], slot["role"]) for slot in row["slots"]] == [
            ("Leeds", "to"),
            ("Ghent", "from"),
            ("May 4", None),
        ]


def test_an_intent_is_text_in_every_version_of_yaml():
    intents = ["08", "1e3", "0o7", "no", "Null", "2026-05-04", "${HOME}", "a: b", "book_flight", "réserver"]
    written(running([{"text": f"ask thing{n}", "intent": name} for n, name in enumerate(intents)], **ALONE), politely)
    (_, (_, entries)) = yaml.compose(download("nlu.yml")).value
    found = {entry.value[0][1].value: entry.value[0][1].style for entry in entries.value}
    assert found == dict.fromkeys(intents, '"') | {"book_flight": None, "réserver": None}
