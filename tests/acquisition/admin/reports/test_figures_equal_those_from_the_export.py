import html
import json
import re
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import fmean

import pytest

from acquisition import reports
from acquisition.reports import gain_table
from acquisition.simulation.crowd import Mix, simulate
from scoring import tokenize, verdict
from scoring.agreement import alpha
from tests.acquisition.release.recomputed import in_round, mean_of
from tests.support.campaigns import NO_GOLD, api_client, make_campaign

PRICES = {"paraphrase": 150_000, "grammaticality": 5_000, "equivalence": 30_000}
METRICS = ("pinc", "bleu_divergence", "lesk_divergence")


class Midway(Exception):
    pass


def work_until_midway(campaign, mix):
    def stop():
        if campaign.chains.exclude(end="").count() >= 2 and campaign.sentences.filter(status="pending").exists():
            raise Midway

    with pytest.raises(Midway):
        simulate(campaign, mix, on_pass=stop)


def exported(api, name):
    return [json.loads(line) for line in b"".join(api.get(f"/api/v1/campaigns/study/{name}")).splitlines()]


def check_round(figures, rows, votes, basis):
    assert figures["written"] == len(rows)
    assert +Counter(figures["statuses"]) == Counter(row["status"] for row in rows)
    assert figures["advanced"] == sum(row["advanced"] for row in rows)
    ids = {row["id"] for row in rows}
    paid = len(rows) * PRICES["paraphrase"] + sum(PRICES[vote["kind"]] for vote in votes if vote["task"] in ids)
    assert Decimal(figures["cost"]) * 10**6 == paid
    rows = [row for row in rows if row["status"] == "accepted" or basis == "written" and row["status"] != "withdrawn"]
    for name in METRICS:
        assert in_round(figures, name) == mean_of(rows, name)
    bests = {row["source_id"]: row for row in sorted(rows, key=lambda row: row["pinc"])}
    assert (figures["best"] and list(figures["best"].values())) == mean_of(list(bests.values()), "pinc")


@pytest.mark.parametrize(
    ("settings", "basis"),
    [({"gold_min_seen": 2}, "accepted"), ({"validate": "end", "keep": None, "rounds": 2, **NO_GOLD}, "written")],
)
def test_in_mid_campaign(admin, settings, basis):
    campaign = make_campaign(6, prices=PRICES, **settings)
    work_until_midway(campaign, Mix(careful=4, sloppy=4))
    api = api_client()
    corpus, votes = exported(api, "corpus.jsonl?include=all"), exported(api, "votes.jsonl")
    report = api.get("/api/v1/campaigns/study/report/").json()
    assert report.pop("warnings") == [] and report.pop("time_left")["seconds"] > 0
    assert report == reports.report(campaign)

    accepted = exported(api, "corpus.jsonl")
    labels = defaultdict(list)
    for vote in votes:
        if vote["counted"]:
            labels[vote["kind"], vote["task"]].append(vote["label"] == "yes")
    distinct = [row for row in corpus if row["status"] not in ("duplicate", "withdrawn")]
    funnel = {
        "written": len(corpus),
        "distinct": len(distinct),
        "grammatical": sum(bool(verdict(labels["grammaticality", row["id"]])) for row in distinct),
        "equivalent": len(accepted),
    }
    assert report["funnel"] == funnel and len(accepted) < len(corpus)
    assert (report["origin"], report["basis"]) == ("simulated", basis)
    for figures in report["rounds"]:
        check_round(figures, [row for row in corpus if row["round"] == figures["round"]], votes, basis)

    alphas = {kind: alpha(unit[:2] for key, unit in labels.items() if key[0] == kind) for kind in report["agreement"]}
    assert {kind: found["alpha"] for kind, found in report["agreement"].items()} == pytest.approx(alphas, abs=1e-8)
    ratios = [len(tokenize(row["paraphrase"])) / len(tokenize(row["source"])) for row in accepted]
    assert report["length"]["mean_ratio"] == pytest.approx(fmean(ratios))
    bins = {row["ratio"]: row["count"] for row in report["length"]["histogram"] if row["count"]}
    assert bins == Counter(min(max(int(ratio * 10 + 0.5), 5), 15) / 10 for ratio in ratios)

    spent = Decimal(api.get("/api/v1/campaigns/study/").json()["spent"])
    assert sum(Decimal(row["cost"]) for row in report["rounds"]) + Decimal(report["cost"]["outside_rounds"]) == spent
    sources = api.get("/api/v1/campaigns/study/sources/").json()["results"]
    states = Counter(source["end"] or "open" for source in sources)
    done_before = [0, 2, 4, 6] if basis == "accepted" else [0, 2, 6]
    progress = fmean(1 if source["end"] else done_before[source["round"] - 1] / 6 for source in sources)
    last = max(row["round"] for row in accepted)
    latest = [row["pinc"] for row in (accepted if basis == "accepted" else corpus) if row["round"] == last]

    page = admin.get("/admin/campaigns/study/").text
    shown = dict(re.findall(r'data-figure="(.+?)">(.*?)<', page))
    assert "Simulated." in page
    assert int(shown.pop("funnel-kept", len(corpus))) == sum(row["status"] != "withdrawn" for row in corpus)
    assert html.unescape(shown.pop("gain", "")) == gain_table.sentence(report)
    assert shown.pop("progress") == f"{int(progress * 100 + 1e-6)}%"
    assert {name: None if text == "–" else float(text) for name, text in shown.items()} == pytest.approx(
        {
            "accepted": len(accepted),
            "written": len(corpus),
            "pending": sum(row["status"] == "pending" for row in corpus),
            "spent": float(spent),
            **{f"use-{use}": float(amount) for use, amount in report["cost"]["by_use"].items() if float(amount)},
            "per-accepted": float(spent) / len(accepted),
            "divergence": fmean(latest),
            "blind": sum(row["saw_source"] is False for row in corpus),
            **{f"funnel-{step}": count for step, count in funnel.items()},
            **{f"alpha-{kind}": value for kind, value in alphas.items()},
            **{f"chains-{state}": states[state] for state in ("open", "finished", "no_survivor")},
        },
        abs=0.0051,
    )
    page = page.partition('data-figure="accepted"')[2]  # the gain's table comes before it
    table = re.findall(r"<strong>(.+?)</strong>", re.search(r'<table class="rounds">.*?</table>', page, re.S)[0])
    means = [row[name] for row in report["rounds"] for name in METRICS if row["averaged"]]
    assert list(map(float, table)) == pytest.approx(means, abs=0.0051)
