import json

import pytest

import scoring
from acquisition.models import Correction
from acquisition.recruiting import erasure
from acquisition.steering import corrections, rulings
from hits.errors import Refused
from hits.models import Hit
from tests.acquisition.machines.helpers import download, release, rows
from tests.acquisition.steering.finishing import ADMIN, API, ONE_VOTE, work_off
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase, verbs
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
SOURCE, TYPO, MENDED = "play [Adele](artist) now", "put on Adele plaese", "put on Adele now, please"


def utterances(**values):
    settings = ONE_VOTE | {"rounds": 1, "slots": "rasa", "min_words": 1} | values
    return make_campaign([SOURCE], **settings)


def correct(sentence, text):
    return api_client().post(f"{API}paraphrases/{sentence.pk}/correction/", {"text": text}, format="json")


def test_scores_slots_and_files_follow_and_an_undo_restores_every_byte():
    campaign, texts = utterances(paraphrases_per_input=3), iter([TYPO, "I want Adele", TYPO])
    work_off(campaign, lambda shown: next(texts))
    sentence, other, repeat = campaign.sentences.order_by("id")
    names = ("corpus.jsonl?include=all", "nlu.yml", "corpus.conll", "benchmark.jsonl", "votes.jsonl")
    before = {name: download(name) for name in names}
    refusals = {
        "Play Adele now!": "copy of the source",
        "i want ADELE": "duplicate",
        "put on Adel": "Adele",
        "…": "Give",
    }
    for text, said in refusals.items():
        assert said in correct(sentence, text).json()["text"][0]
    assert api_client().post(f"{API}paraphrases/{sentence.pk}/correction/", {"text": ""}).status_code == 400
    assert correct(repeat, MENDED).status_code == 409

    correct(sentence, "put on Adele pleese")
    for _ in "12":
        made = correct(sentence, "put on [Adele](artist) now,  please").json()
        assert (made["paraphrase"], made["corrected_from"], made["corrected_by"]) == (MENDED, TYPO, "researcher")
    assert verbs(campaign).count("correct") == 2 and "duplicate" in correct(other, TYPO).text
    row, plain = rows("corpus.jsonl")
    assert (row["corrected_from"], plain["corrected_from"], row["slots"][0]["start"]) == (TYPO, None, 7)
    assert row["pinc"] == scoring.divergence("play now", "put on now, please").pinc != sentence.pinc
    assert b"- put on [Adele](artist) now, please\n" in download("nlu.yml") and b"plaese" not in download("nlu.yml")
    assert f"# corrected_from = {TYPO}\n".encode() in download("corpus.conll")
    assert [each["corrected_from"] for each in rows("benchmark.jsonl")] == [TYPO, None]
    assert download("votes.jsonl") == before["votes.jsonl"] and fresh(repeat).status == "duplicate"
    assert fresh(campaign).state == "finished" and "An editor corrected 1 text" in release()["README.md"]
    assert_verified()

    signed_in().post(f"{ADMIN}paraphrases/{sentence.pk}/correction/", {"undo": "", "was": "an older text"})
    assert fresh(sentence).text == MENDED
    assert correct(sentence, None).json()["corrected_from"] is None
    assert {name: download(name) for name in names} == before


@pytest.mark.parametrize("long", [30, 0])
def test_judges_see_it_as_written_writers_as_corrected_and_an_erasure_takes_every_version(long, monkeypatch):
    monkeypatch.setattr("acquisition.campaigns.long_chains.LONG", long)
    campaign = utterances(rounds=3, paraphrases_per_input=1, check_grammar=True)
    answer(writer := join(campaign), TYPO)
    sentence = campaign.sentences.get()
    correct(sentence, MENDED)
    assert [answer(join(campaign), True).hit.payload[name] for name in "ab"] == [TYPO, TYPO]
    assert answer(join(campaign), "Adele is what I want").hit.payload["input"] == MENDED
    correct(sentence, "put Adele on, please")
    for value in (True, True, "Put Adele on please!"):
        answer(join(campaign), value)
    assert list(campaign.sentences.order_by("id").values_list("status", flat=True)) == ["accepted"] * 2 + ["duplicate"]
    assert_verified()

    erasure.erase(campaign, writer, None)
    stored = json.dumps([list(model.objects.values()) for model in (Hit, Correction)], default=str)
    assert "put " not in stored + str(rows()) and fresh(sentence).corrected_from == ""
    assert correct(sentence, MENDED).status_code == 409
    assert_verified()


def test_gold_that_calls_the_faulty_text_right_is_retired():
    campaign, sentence = one_paraphrase([True, True], [True, True])
    type(campaign).objects.update(gold_rate=0.1)
    units = [rulings.make_gold(campaign, sentence, "grammaticality", True, None)]
    units.append(rulings.make_gold(campaign, sentence, "equivalence", False, None))
    corrections.correct(campaign, sentence, "Built in 1850, this bridge carries traffic yet.", None)
    assert [fresh(unit).open for unit in units] == [False, True] and sentence.text in fresh(units[1]).payload.values()
    with pytest.raises(Refused, match="corrected"):
        rulings.make_gold(campaign, fresh(sentence), "grammaticality", True, None)
