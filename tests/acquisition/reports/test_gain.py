"""The gain of each round equals the one worked out from the export, by the words of docs/reports.md."""

import random
from collections import defaultdict
from itertools import combinations
from statistics import fmean

import pytest
from scipy import stats

import scoring
from acquisition.background import work
from acquisition.reports import gain_table
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from benchmarks.evidence import gain as evidence
from hits.work import answering
from tests.acquisition.machines import helpers as h
from tests.acquisition.release.recomputed import words
from tests.acquisition.reports.test_published_figures import catch_up
from tests.acquisition.steering.scenes import fresh, join
from tests.support.campaigns import NO_GOLD, api_client, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
WORDS = ["span", "road", "river", "crossing", "aged", "built", "since", "lorries", "town", "still"]


def do(campaign, workers, chance, tasks=10_000):
    """They take turns. Each writer changes a few words, and a quarter of the votes on meaning are no."""
    while tasks > 0:
        before = tasks
        for worker in workers:
            if not (task := answering.ask(fresh(worker))):
                continue
            if task.hit.kind == "paraphrase":
                text = task.shown["input"].split()
                for place in chance.sample(range(len(text)), chance.randint(1, 4)):
                    text[place] = f"{chance.choice(WORDS)}{chance.choice(WORDS)}"
                answering.submit(task, {"text": " ".join(text)})
            else:
                answering.submit(task, {"answer": chance.random() > 0.25})
            tasks -= 1
        work.drain()
        if tasks == before:
            return


def student(values):
    if len(values) < 2:
        return {"mean": values[0], "low": None, "high": None} if values else None
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return {"mean": fmean(values), "low": max(fmean(values) - margin, -1), "high": min(fmean(values) + margin, 1)}


def apart(rows):
    return fmean(scoring.diversity([a["paraphrase"], b["paraphrase"]]).ngram_distance for a, b in combinations(rows, 2))


def assert_recomputed(each=2):
    report, sources = api_client().get(h.API + "report/").json(), defaultdict(lambda: defaultdict(list))
    for row in h.rows("corpus.jsonl?include=all"):
        if row["status"] != "withdrawn":
            sources[row["source_id"]][row["round"]].append(row)
    assert [(row["round"], row["cost"]) for row in report["gain"]] == [
        (row["round"], row["cost"]) for row in report["rounds"][1:]
    ]
    for found in report["gain"]:
        number, gains = found["round"], defaultdict(list)
        for rounds in sources.values():
            basis = {
                n: [row for row in rounds[n] if report["basis"] == "written" or row["status"] == "accepted"]
                for n in range(1, number + 1)
            }
            for score in ("pinc", "lesk_divergence") if basis[1] and basis[number] else ():
                gains[score].append(fmean(r[score] for r in basis[number]) - fmean(r[score] for r in basis[1]))
            if basis[1][1:] and basis[number]:
                so_far = [row for rows in basis.values() for row in rows[:5]]
                gains["ngram_distance"].append(apart(so_far) - apart(basis[1][:5]))
            first, later = ([row["status"] for row in rounds[n][:each]] for n in (1, number))
            decided = len(first + later) == 2 * each and not {"pending", "unjudged"} & {*first, *later}
            for place in range(each) if decided and report["basis"] == "accepted" else ():
                if first[place] == "accepted":
                    others = [status == "accepted" for status in first[:place] + first[place + 1 :]]
                    gains["acceptance"].append(later.count("accepted") / each - fmean(others))
        assert (found["sources"], found["ngram_distance_sources"]) == (len(gains["pinc"]), len(gains["ngram_distance"]))
        for name in ("pinc", "lesk_divergence", "ngram_distance"):
            expected = student(gains[name])
            assert found[name] == (expected and pytest.approx(expected, abs=1e-4))
            assert not expected or found[name]["mean"] == pytest.approx(expected["mean"], abs=1e-8)
        shares = gains["acceptance"]
        assert (found["acceptance"] or {}).get("mean") == (pytest.approx(fmean(shares), abs=1e-8) if shares else None)
    return report


def test_the_gain_is_that_of_the_export_through_a_campaigns_life():
    chance = random.Random(0)
    campaign = make_campaign(8, **NO_GOLD, max_votes=1, check_grammar=False, prices={"paraphrase": 50_000})
    workers = [join(campaign) for _ in range(5)]
    assert [row["pinc"] for row in assert_recomputed()["gain"]] == [None, None]
    assert "no gain can be shown" in signed_in().get(h.ADMIN + "add-round/").text
    do(campaign, workers, chance, tasks=60)
    assert_recomputed()
    do(campaign, workers, chance)
    whole = assert_recomputed()
    assert all(row[name] for row in whole["gain"] for name in gain_table.LABELS)

    said, page, files = gain_table.sentence(whole), signed_in().get(h.ADMIN).text, h.release()
    last, later = whole["gain"][-1], sum(float(row["cost"]) for row in whole["gain"])
    assert said.startswith("Round 3 is further from") and f"{last['pinc']['mean']:+.3f} on the same" in said
    assert f"cost {later:.2f} USD" in said and said in words(page) and said in files["README.md"]
    assert page.index('id="gain"') < page.index('data-figure="accepted"')
    assert said in words(signed_in().get(h.ADMIN + "add-round/").text)
    assert "PINC & {:+.3f} & {:+.3f}".format(*(row["pinc"]["mean"] for row in whole["gain"])) in files["paper/gain.tex"]

    assert "is a mean over the accepted texts of round 1" in files["paper/gain.tex"]

    last_id = campaign.sentences.latest("id").pk
    assert api_client().post(h.API + "top-up/", {"target": 6}).status_code == 200
    catch_up(campaign)
    do(campaign, workers, chance)
    topped_up = assert_recomputed()
    assert topped_up["rounds"][0]["written"] > whole["rounds"][0]["written"] and topped_up["gain"] != whole["gain"]
    further = topped_up["written"] - whole["written"]
    rows = h.rows("corpus.jsonl")
    went_on = {row["source_id"] for row in rows if row["round"] == 2}
    added = sum(row["id"] > last_id and row["source_id"] in went_on for row in rows)
    assert added and topped_up["gain"][0]["top_up_texts"] == added and "top-up" not in files["paper/gain.tex"]
    assert f"Round 1 includes {added} paraphrases that a top-up added" in words(signed_in().get(h.ADMIN).text)
    assert f"for each of 8 sources, and collected {further} further rewrites" in h.release()["paper/methods.tex"]

    text = campaign.sentences.filter(status="accepted", round=2).first()
    mended = api_client().post(f"{h.API}paraphrases/{text.pk}/correction/", {"text": f"Well, {text.text}"})
    assert mended.status_code == 200 and (corrected := assert_recomputed()["gain"]) != topped_up["gain"]

    exclusions.rule(fresh(campaign), workers.pop(), "exclude", None)
    work.drain()
    assert assert_recomputed()["gain"] != corrected

    assert api_client().post(h.API + "add-round/", {"number": 4}).status_code == 200
    catch_up(campaign)
    do(campaign, workers, chance, tasks=24)
    lifecycle.close(fresh(campaign), None)
    work.drain()
    assert assert_recomputed()["chains"]["closed"]


@pytest.mark.parametrize("values", [{"validate": "end"}, {"keep": None, "paraphrases_per_input": 3}])
def test_the_gain_is_that_of_the_export_under_other_rules(values):
    campaign = make_campaign(3, **NO_GOLD | values, rounds=2, max_votes=1, check_grammar=False)
    do(campaign, [join(campaign) for _ in range(5)], random.Random(1))
    (found,) = assert_recomputed(campaign.paraphrases_per_input)["gain"]
    assert found["sources"] == 3 and bool(found["acceptance"]) == ("keep" in values)


@pytest.mark.parametrize(
    ("pinc", "words_said", "cell"),
    [
        (
            (0.02, -0.0001, 0.04),
            "no clear gain from round 1 to round 2, as the interval includes zero",
            "-0.000 to +0.040, n.s.",
        ),
        ((-0.02, -0.03, -0.01), "Round 2 is closer to the source's wording", "-0.030 to -0.010"),
        ((0.02, None, None), "too little to show a gain", ""),
    ],
)
def test_the_sentence_claims_no_more_than_the_interval(pinc, words_said, cell):
    row = dict.fromkeys(gain_table.LABELS) | {"round": 2, "cost": "0.00", "sources": 9, "top_up_texts": 0}
    row["pinc"] = dict(zip(("mean", "low", "high"), pinc, strict=True))
    report = {"gain": [row], "rounds": [row], "basis": "accepted"}
    assert words_said in gain_table.sentence(report)
    assert gain_table.table(report).rows[1][1][0].detail == cell


def test_rounds_that_gain_nothing_mostly_hold_zero():
    found = evidence.coverage(evidence.Design(2, False, 0.6), sources=20, campaigns=250, stocks=20)
    assert all(0.92 <= found[figure] <= 0.98 for figure in evidence.FIGURES[:4]), found
