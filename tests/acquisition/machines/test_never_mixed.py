import csv
import io
import json
import re
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acquisition.campaigns import machine_chains
from acquisition.jobs import drawing
from acquisition.models import Sentence
from acquisition.recruiting import erasure
from acquisition.release.formats import FORMATS
from acquisition.studies import lifecycle
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.chat import MARK
from tests.support.jobs import make_job
from tests.support.researchers import signed_in


def verdict(texts):
    """Some of everybody's texts fail each question."""
    return "no" if sum(texts.get("b", texts["a"]).encode()) % 7 == ("b" in texts) else "yes"


def compared(chat, sources=3, **values):
    campaign = make_campaign(sources, preset="pilot", launch=False, prices=h.PRICES, rounds=2, **values)
    h.add_writer(chat, input_price="2", output_price="10")
    assert h.upload(h.candidates(sources)).json()["added"] == 2 * sources
    return lifecycle.launch(campaign, None)


def test_nothing_of_peoples_holds_a_machines_text_and_the_comparison_holds_all(chat):
    seen = h.work_alone(compared(chat, 4), verdict)
    campaign, api, admin = h.study(), api_client(), signed_in()
    assert campaign.state == "finished" and campaign.earmarked == 0
    assert_verified()

    for name in (
        *FORMATS.keys() - {"release.zip"},
        "corpus.jsonl?include=all",
        "corpus.csv?include=all",
    ):
        assert MARK.encode() not in h.download(name), name
    everything, people = h.rows(), h.rows("corpus.jsonl?include=all")
    machines = [row for row in everything if row["origin"] == "machine"]
    assert [{name: row[name] for name in people[0]} for row in everything[: len(people)]] == people
    assert sorted(row["paraphrase"] for row in machines if row["system"] == "Tiny") == sorted(chat.given)
    assert {row["source_id"] for row in machines} == {row["source_id"] for row in people}
    assert {(row["system"], row["worker"], row["model"], row["completion_tokens"]) for row in machines} == {
        ("Tiny", None, "tiny-0613", 20),
        ("Pivot", None, None, None),
    }
    assert len(list(csv.DictReader(io.StringIO(h.download("corpus.csv?include=all&origin=all").decode())))) == len(
        everything
    )
    import pyarrow.parquet

    parquet = pyarrow.parquet.read_table(io.BytesIO(h.download("corpus.parquet?include=all&origin=all")))
    assert parquet["system"].to_pylist() == [row["system"] for row in everything]
    assert {vote["task"] for vote in h.rows("votes.jsonl")} <= {row["id"] for row in people}

    report, votes = api.get(h.API + "report/").json(), h.rows("votes.jsonl?origin=all")
    assert (report["sources"], report["written"]) == (4, len(people))
    assert report["diversity"]["overall"]["texts"] == report["accepted"] == len(h.rows("corpus.jsonl"))
    assert report["agreement"]["equivalence"]["votes"] == sum(v["kind"] == "equivalence" for v in h.rows("votes.jsonl"))
    assert {row["status"] for row in machines} >= {"accepted", "ungrammatical", "not_equivalent"}
    prices = {kind: price / 1e6 for kind, price in h.PRICES.items()}
    h.assert_recomputed(report["systems"], everything, votes, prices, (2, 10))
    cost = report["cost"]
    assert Decimal(cost["spent"]) - Decimal(cost["machines"]) == Decimal(report["systems"][0]["cost"])
    assert float(cost["per_accepted"]) == pytest.approx(report["systems"][0]["cost_per_accepted"]["mean"], abs=1e-6)

    files = h.release()
    assert [name for name, text in files.items() if MARK in text] == ["machines/paraphrases.jsonl"]
    published = [json.loads(line) for line in files["machines/paraphrases.jsonl"].splitlines()]
    splits = {row["source_id"]: row["split"] for row in map(json.loads, files["paraphrases.jsonl"].splitlines())}
    assert [(row["id"], row["split"]) for row in published] == [
        (row["id"], splits[row["source_id"]]) for row in machines
    ]
    assert files["machines/votes.jsonl"].count("\n") + files["votes.jsonl"].count("\n") == len(votes)
    assert "config_name: machine_paraphrases" in files["README.md"]
    share = "{mean:.0%} ({low:.0%}–{high:.0%})".format(**report["systems"][1]["equivalent"]).replace("%", "")
    assert share in files["README.md"] and share.replace("–", "--") in files["paper/comparison.tex"]
    assert "How do machines compare?" in admin.get(h.ADMIN).text

    for page in ("chains/", f"chains/?q={MARK}x", "review/", "corpus/", "setup/sources/"):
        assert f"{MARK} " not in admin.get(h.ADMIN + page).text
    assert len(api.get(h.API + "sources/").json()["results"]) == 4
    job = make_job(0, kind="audit", launch=False)
    assert drawing.draw(job, campaign, None, 0, None)["added"] == report["accepted"]
    twin = admin.get(f"{h.ADMIN}chains/{machine_chains.chains(campaign).first().pk}/").text
    assert "machine:" in twin and MARK in twin
    ruling = {"kind": "equivalence", "answer": True}
    assert api.post(f"{h.API}paraphrases/{machines[0]['id']}/gold/", ruling, format="json").status_code == 404

    # Judges see the two together, on pages that differ only in their texts.
    judged = [(kind, MARK in page, page) for kind, _, page in seen if kind != "paraphrase"]
    order = "".join("m" if theirs else "p" for _, theirs, _ in judged)
    assert seen[0][0] == "paraphrase" and order.count("mp") >= 4
    assert not any(word in page for _, _, page in seen for word in ("Tiny", "Pivot", "machine"))
    layouts = {(kind, theirs): set() for kind, theirs, _ in judged}
    for kind, theirs, page in judged:
        layouts[kind, theirs].add(tuple(re.findall(r"<(?!/?(?:mark|u|span)\b)\w+| [\w-]+=", page)))
    assert all(layouts[kind, True] <= layouts[kind, False] for kind, _ in layouts)


def test_the_key_is_nowhere_and_copies_have_the_systems_without_it(chat, caplog):
    caplog.set_level("DEBUG")
    campaign, api, admin = compared(chat, 1), api_client(), signed_in()
    h.work_alone(campaign)
    assert {sent["Authorization"] for sent in chat.headers} == {f"Bearer {h.KEY}"}
    writer, saved = campaign.systems.get(name="Tiny"), h.download("campaign.json")
    shown = [
        admin.get(h.ADMIN + page).text for page in ("", "machines/", f"machines/{writer.pk}/", "log/", "setup/launch/")
    ]
    shown += [api.get(h.API + route).content.decode() for route in ("", "writers/", "report/", "log/", "launch-check/")]
    shown += [saved.decode(), json.dumps(h.rows()), *h.release().values(), caplog.text]
    assert not [text for text in shown if h.KEY in text or writer.sealed_key in text]
    assert chat.place not in "".join(h.release().values())

    cloned = api.post(h.API + "clone/", {}, format="json").json()["slug"]
    file = h.SimpleUploadedFile("campaign.json", saved)
    loaded = api.post("/api/v1/campaign-files/", {"file": file}).json()["slug"]
    for slug in (cloned, loaded):
        (copy,) = api.get(f"/api/v1/campaigns/{slug}/writers/").json()["results"]
        assert (copy["name"], copy["has_key"], copy["calls"], copy["output_price"]) == ("Tiny", False, 0, "10.00")
        again = json.loads(h.download("campaign.json", slug))
        assert again["candidates"] == json.loads(saved)["candidates"] and len(again["candidates"]) == 2
        assert "It has no key." in " ".join(api.get(f"/api/v1/campaigns/{slug}/launch-check/").json()["warnings"])


def test_an_erased_judges_votes_on_machines_go_too(chat):
    campaign = compared(chat, 1)
    h.work_alone(campaign)
    worker = campaign.workers.get()
    foreseen = api_client().get(h.API + "effects/", {"action": "exclude", "worker": worker.pseudonym}).json()
    assert foreseen["withdrawn"] == foreseen["accepted"] == campaign.sentences.count()
    erasure.erase(campaign, worker, None)
    h.background()
    assert set(machine_chains.sentences(campaign).values_list("status", flat=True)) == {Sentence.Status.PENDING}
    assert "machines/votes.jsonl" not in h.release()
    assert_verified()


def test_a_campaign_without_machines_asks_nothing_about_them_and_says_nothing(db):
    campaign = make_campaign(1, preset="pilot", rounds=1)
    person = h.Person(campaign)
    with CaptureQueriesContext(connection) as asked:
        for fields in ({"text": "It is an old bridge."}, {"answer": "yes"}, {"answer": "yes"}):
            person.do(**fields)
    assert campaign.sentences.get().status == "accepted"
    assert not [query for query in asked if re.search("acquisition_(system|output)", query["sql"])]
    assert not [name for name, text in h.release().items() if re.search(r"machine_|machines|\"systems?\"", name + text)]
    assert "writers" not in json.loads(h.download("campaign.json")) and "system" not in h.rows("corpus.jsonl")[0]


def test_verify_finds_a_machines_text_among_peoples(chat):
    campaign = compared(chat, 1)
    h.background()
    machine_chains.sentences(campaign).update(campaign=campaign)
    with pytest.raises(AssertionError, match="mixes people's paraphrases"):
        assert_verified()
