import csv
import hashlib
import io
import json
import zipfile
from statistics import fmean

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import scoring
from acquisition.background import errands, work
from acquisition.machines import calls
from acquisition.models import Campaign
from tests.support.campaigns import Person, api_client
from tests.support.chat import MARK
from tests.support.crowd import sentence

API, ADMIN = "/api/v1/campaigns/study/", "/admin/campaigns/study/"
KEY = "sk-test-0123456789abcdef"
PRICES = {"paraphrase": 50_000, "grammaticality": 10_000, "equivalence": 20_000}


def study():
    return Campaign.objects.get(slug="study")


def add_writer(chat, **values):
    given = {"name": "Tiny", "base_url": chat.url, "model": "tiny", "api_key": KEY} | values
    answer = api_client().post(API + "writers/", given, format="json")
    assert answer.status_code == 201, answer.json()
    return study().systems.get(pk=answer.json()["id"])


def table(rows, header=("source", "paraphrase", "system")):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return SimpleUploadedFile("candidates.csv", out.getvalue().encode())


def candidates(sources, system="Pivot"):
    starts = ("Since 1850 traffic has crossed", "A town gets its lorries over")
    return [(sentence(n), f"{start} bridge {n}, {MARK}.", system) for n in range(sources) for start in starts]


def upload(rows, **options):
    return api_client().post(API + "candidates/", {"file": table(rows, **options)})


def background():
    """Until no writer that may be called now owes a text."""
    while True:
        work.drain()
        if not calls.campaigns_to_serve():
            return
        work.sweep()
        while errands.run_next():
            pass


def work_alone(campaign, verdict=lambda texts: "yes"):
    """One person does all that there is. Gives the pages that they saw."""
    background()
    person, seen = Person(campaign), []
    while person.page.kind not in ("wait", "done"):
        seen.append((person.page.kind, person.page.texts, person.client.get(person.page.action).text))
        if person.page.kind == "paraphrase":
            person.send(text=f"Put another way, span {person.page.hidden['task']} is old.")
        else:
            person.send(answer=verdict(person.page.texts))
        background()
        if person.page.kind == "wait":
            person.send()
    return seen


def download(name, slug="study"):
    answer = api_client().get(f"/api/v1/campaigns/{slug}/{name}")
    assert answer.status_code == 200
    return b"".join(answer.streaming_content)


def rows(name="corpus.jsonl?include=all&origin=all"):
    return [json.loads(line) for line in download(name).splitlines()]


def release():
    with zipfile.ZipFile(io.BytesIO(download("release.zip"))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if ".parquet" not in name}


def assert_recomputed(systems, exported, votes, prices, token_prices=(0, 0), lost=0):
    """Each figure of the comparison, from the two exports and the words of docs/machines.md.

    `lost` is what a writer's calls without a reply have cost.
    """

    def mean(found, values):
        assert (found is None) == (not values)
        if values:
            assert found["mean"] == pytest.approx(fmean(values), abs=1e-8)
            assert found["low"] is None or found["low"] - 1e-8 <= found["mean"] <= found["high"] + 1e-8

    names = [None, *(side["name"] for side in systems[1:])]
    accepted = {name: {} for name in names}
    for row in sorted(exported, key=lambda row: hashlib.sha256(row["paraphrase"].encode()).digest()):
        if row["status"] == "accepted":
            accepted[row["system"]].setdefault(row["source_id"], []).append(row["paraphrase"])
    sizes = {source: min(len(accepted[name].get(source, [])) for name in names) for source in accepted[None]}
    for name, side in zip(names, systems, strict=True):
        own = [row for row in exported if row["system"] == name]
        judged = [row["status"] for row in own if row["status"] in ("accepted", "ungrammatical", "not_equivalent")]
        good = [row for row in own if row["status"] == "accepted"]
        assert (side["written"], side["accepted"]) == (len(own), len(good))
        assert side["sources"] == len({row["source_id"] for row in own})
        mean(side["grammatical"], [status != "ungrammatical" for status in judged])
        mean(side["equivalent"], [status == "accepted" for status in judged if status != "ungrammatical"])
        judges = [vote["worker"] for vote in votes if vote["counted"] and vote["system"] == name]
        peoples = {vote["worker"] for vote in votes if vote["counted"] and vote["system"] is None}
        assert (side["votes"], side["shared_votes"]) == (len(judges), sum(judge in peoples for judge in judges))
        mean(side["length_kept"], [row["length_ratio"] for row in good])
        for found in side["rounds"]:
            for score in ("pinc", "bleu_divergence", "lesk_divergence"):
                mean(found[score], [row[score] for row in good if row["round"] == found["round"]])
        sample = [accepted[name][source][: min(size, 10)] for source, size in sizes.items() if size]
        assert side["diversity"]["vocabulary"] == scoring.diversity(sum(sample, [])).vocabulary
        mean(side["diversity"]["ngram_distance"], [scoring.diversity(t).ngram_distance for t in sample if t[1:]])
        cost = sum(prices[vote["kind"]] for vote in votes if vote["system"] == name)
        cost += len(own) * prices["paraphrase"] * (name is None)
        for column, price in zip(("prompt_tokens", "completion_tokens"), token_prices, strict=True):
            cost += sum(row[column] or 0 for row in own) * price / 1e6
        cost += lost * (side["kind"] == "writer")
        assert side["cost_per_accepted"]["mean"] == pytest.approx(cost / len(good), abs=1e-8)
