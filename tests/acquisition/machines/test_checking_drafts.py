import io

import pytest
import yaml
from django.core.management import call_command

from acquisition import reading
from acquisition.studies import lifecycle
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.test_writers import GOOD, warnings
from tests.acquisition.release.recomputed import words
from tests.acquisition.steering.finishing import ONE_VOTE, work_off
from tests.support.campaigns import add_sources, api_client, assert_verified, make_campaign
from tests.support.chat import completion, tagged
from tests.support.researchers import signed_in

SOURCE = "play [Adele](artist) now"
PAGES = ("", "chains/", "review/", "workers/", "recruiting/", "pay/", "machines/", "top-up/", "setup/launch/")


@pytest.mark.django_db
def test_drafts_are_priced_judged_and_exported_as_a_machines_with_no_writing(tmp_path):
    api, client = api_client(), signed_in()
    settings = ONE_VOTE | {"slots": "rasa", "min_words": 1, "prices": {"paraphrase": 500_000, "equivalence": 20_000}}
    campaign = make_campaign([SOURCE, "stop the music"], launch=False, paraphrases_per_input=0, **settings)
    assert "no drafts" in api.post(h.API + "launch/").text
    assert api.patch(h.API, {"rounds": 2}).status_code == 400
    assert (
        api.post(h.API + "writers/", {"name": "A", "base_url": "http://127.0.0.1/v1", "model": "a"}).status_code == 409
    )
    h.upload([(SOURCE, text, "Big: model") for text in ("put on Adele plaese", "who is Adele", "put on music")])
    assert api.put(h.API + "recruiter/", {"platform": "prolific", "work_minutes": 10}).status_code == 200
    check = api.get(h.API + "launch-check/").json()
    assert (check["paraphrases"], check["machine_texts"], check["cost"]["low"]) == (0, 2, "0.05712")  # with the fee
    assert "not listed here: 2. They appear after the launch" in words(client.get(h.ADMIN + "chains/").text)
    assert api.post(h.API + "launch/").status_code == 200
    headline = words(client.get(h.ADMIN).text)
    assert "of 2 drafts" in headline and "Waiting for votes 2" in headline
    done = work_off(h.study(), vote=lambda shown: "who" not in shown["b"])
    assert {client.get(h.ADMIN + page).status_code for page in PAGES} == {200}
    assert [hit.kind for hit in done] == ["equivalence"] * 2 and not campaign.hits.filter(kind="paraphrase")
    assert (h.study().state, h.study().spent) == ("finished", 57_120)
    assert "Accepted drafts" in client.get(h.ADMIN).text
    assert api.post(h.API + "top-up/", {"target": 2}).status_code == 409
    assert api.post(h.API + "add-round/", {"number": 2}).status_code == 409

    (row,) = h.rows("corpus.jsonl?origin=all")
    assert api.post(f"{h.API}paraphrases/{row['id']}/correction/", {"text": "put on Adele please"}).status_code == 200
    for name in ("nlu.yml", "corpus.conll", "corpus.jsonl", "votes.jsonl"):
        assert h.download(name) == h.download(f"{name}?origin=all") != b""
    call_command("export", "study", output=tmp_path / "nlu.yml")
    assert (tmp_path / "nlu.yml").read_bytes() == h.download("nlu.yml")
    assert "Leave out the origin" in api.get(h.API + "nlu.yml?origin=people").text
    made = {"origin": "machine", "system": "Big: model"}
    block = {"intent": "study", "metadata": made, "examples": "- put on [Adele](artist) please\n"}
    assert yaml.safe_load(rasa := h.download("nlu.yml?origin=all"))["nlu"] == [block]
    assert len(reading.read_sources(io.BytesIO(rasa)).rows) == 1
    assert b"# origin = machine\n# system = Big: model\n" in h.download("corpus.conll?origin=all")
    assert h.rows("benchmark.jsonl?origin=all")[0].items() >= made.items()
    assert 'nlu.yml"' in client.get(h.ADMIN + "corpus/").text
    statement = h.release()["DATA_STATEMENT.md"]
    assert "1 accepted paraphrase." in statement and "Machines wrote the texts. They were judged in a web" in statement

    found = client.get(h.ADMIN + "chains/?q=WHO+is").text
    assert "who is Adele" in found and "Overrule" in found and "Adele please" not in found
    assert "put on music" in client.get(h.ADMIN + "chains/?show=unusable&q=music").text
    drafted, bare = (client.get(f"{h.ADMIN}chains/{c.pk}/", follow=True).text for c in campaign.chains.order_by("id"))
    assert "who is Adele" in words(drafted) and "Overrule" in drafted and "No draft of this source" in bare
    for untrue in ("0 of 0", "Nobody has rewritten", "Add a round", ">People<"):
        assert untrue not in found + drafted + bare + client.get(h.ADMIN).text

    judge = campaign.workers.filter(done__gt=0).first()
    for page in (f"workers/{judge.pseudonym}/", f"paraphrases/{row['id']}/ruling/"):
        assert client.get(h.ADMIN + page).status_code == 200
    assert api.delete(f"{h.API}candidates/{campaign.systems.get().pk}/").status_code == 204
    add_sources(campaign, ["skip the song"])
    h.upload([("skip the song", "next track", "Other")])
    assert len(work_off(h.study())) == 1 and h.study().state == "finished"
    assert_verified()


@pytest.mark.django_db
def test_a_budget_that_runs_out_has_bought_whole_verdicts():
    settings = ONE_VOTE | {"check_grammar": True, "prices": dict.fromkeys(["grammaticality", "equivalence"], 10_000)}
    campaign = make_campaign(3, launch=False, paraphrases_per_input=0, budget=60_000, **settings)
    h.upload(h.candidates(3))
    work_off(campaign := lifecycle.launch(campaign, None), people=1)
    assert campaign.reason == "budget" and len(h.rows("corpus.jsonl?origin=all")) >= 2


def test_a_writer_that_loses_a_whole_round_on_a_few_sources_is_told_of(chat):
    def reply(request):
        return completion("", "length") if request["messages"][1]["content"] == GOOD else tagged(GOOD)

    chat.script += [reply] * 12
    make_campaign(3, preset="pilot", rounds=2, validate="end")
    writer = h.add_writer(chat)
    h.work_alone(h.study())
    assert (
        h.study().state == "finished"
        and "no text in round 2" in signed_in().get(h.ADMIN).text
        and "cut off" in warnings()[0]
    )
    assert h.study().events.filter(kind="failing").count() == 1
    api_client().patch(f"{h.API}writers/{writer.pk}/", {"max_tokens": 2000})
    h.work_alone(h.study())
    assert not warnings() and writer.outputs.filter(sentence__round=2).count() == 3
