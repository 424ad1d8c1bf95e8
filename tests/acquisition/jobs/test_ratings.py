import csv
import io
import json
import math
from collections import defaultdict
from statistics import fmean

import pytest
from django.core.management import call_command

from acquisition.background import work
from acquisition.jobs import gold_units, pairs, reports, results
from acquisition.models import Job
from acquisition.studies import lifecycle
from hits.errors import Refused
from hits.models import Hit
from hits.work import answering, joining, leasing
from tests.support.campaigns import Person, assert_verified
from tests.support.jobs import as_file, make_job, pair_rows, results_of, work_through
from tests.support.needs import need_module
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def test_replaying_assets_ratings_returns_their_means_and_their_agreement(public_data):
    need_module("krippendorff", "test")
    import krippendorff

    real = defaultdict(list)
    with (public_data / "asset" / "human_ratings.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["aspect"] == "meaning":
                real[row["original"].strip(), row["simplification"].strip()].append(int(row["rating"]))
    job = make_job([{"source": a, "paraphrase": b} for a, b in real], raters=15)
    for rater in range(15):
        worker = joining.join(job, f"rater {rater}")
        while task := leasing.current(worker):
            answering.submit(task, {"score": round(real[task.shown["a"], task.shown["b"]][rater] / 10)})
    work.drain()

    found = {(row["source"], row["paraphrase"]): row["mean"] for row in results_of(job)}
    rounded = {pair: [round(rating / 10) for rating in ratings] for pair, ratings in real.items()}
    assert len(found) == 100
    assert found == pytest.approx({pair: fmean(ratings) for pair, ratings in rounded.items()})
    assert found == pytest.approx({pair: fmean(ratings) / 10 for pair, ratings in real.items()}, abs=0.5)
    expected = krippendorff.alpha(list(zip(*rounded.values(), strict=True)), level_of_measurement="interval")
    assert reports.report(job)["rating"]["alpha"]["meaning"] == pytest.approx(expected)


def test_systems_are_rated_blind_and_reported_with_intervals():
    rows = [
        {"source": f"Sentence {n} is here.", "paraphrase": f"{word} {n}", "system": system}
        for system, word in (("alpha-model", "Good"), ("beta-model", "Poor"))
        for n in range(4)
    ]
    job, seen = make_job(rows, fluency=True), []

    def rate(page):
        assert "-model" not in page.markup
        word, number = page.texts["b"].split()
        seen.append(word)
        return {"score": str(int(number) + (6 if word == "Good" else 1)), "fluency": "9" if word == "Good" else ""}

    work_through(job, rate)
    assert seen != sorted(seen)
    good, poor = reports.report(job)["rating"]["systems"]
    margin = 3.182446 * math.sqrt(5 / 3 / 4)  # Student's t for 6, 7, 8, 9
    assert good["meaning"] == pytest.approx({"n": 4, "mean": 7.5, "low": 7.5 - margin, "high": 7.5 + margin})
    assert (good["fluency"]["mean"], poor["meaning"]["mean"], poor["fluency"]) == (9, 2.5, None)


def test_pairs_that_name_no_system_have_a_mean_beside_those_that_do():
    job = make_job([{"source": "A source.", "paraphrase": f"Text {name}.", "system": name} for name in ("", "s")])
    work_through(job, lambda page: {"score": "2" if page.texts["b"] == "Text s." else "8"})
    systems = reports.report(job)["rating"]["systems"]
    assert [(each["system"], each["meaning"]["mean"]) for each in systems] == [("", 8), ("s", 2)]
    page = signed_in().get("/admin/jobs/job/").text
    assert (page.count("No system named"), page.count("All pairs")) == (1, 1)


def test_a_systems_empty_output_counts_against_it_until_it_gives_a_text():
    rows = [{"source": f"Source {n}.", "paraphrase": f"Text {n}." if n else "", "system": "s"} for n in range(3)]
    job = make_job(rows)
    pairs.upload(job, as_file(rows), "pairs.jsonl", None)

    def figures():
        (found,) = reports.report(job)["rating"]["systems"]
        return found["meaning"]["mean"], found["empty"]

    person = Person(job)
    person.do(score="9")
    assert figures() == (6, 1)  # as it will be when both are rated
    work_through(job, lambda page: {"score": "9"}, person)
    assert figures() == (6, 1) and Job.objects.get().state == "finished"
    assert "with 1 empty" in " ".join(signed_in().get("/admin/jobs/job/").text.split())
    pairs.upload(job, as_file([rows[0] | {"paraphrase": "At last."}]), "pairs.jsonl", None)
    work_through(job, lambda page: {"score": "9"})
    assert figures() == (9, 0)
    assert_verified()


@pytest.mark.parametrize("fields", [{}, {"score": "11"}, {"score": "\0"}, {"score": "5", "phenomenon": "magic"}])
def test_a_bad_rating_is_refused_on_the_same_task(fields):
    job = make_job()
    person = Person(job)
    assert "Please choose" in person.do(**fields).markup
    assert results_of(job)[0]["n"] == 0


GOLD = [
    {"source": f"Gold {n} is here.", "paraphrase": f"{word} {n}", "answer": answer}
    for word, answer in (("Same", "yes"), ("Different", "no"))
    for n in range(2)
]


def test_gold_is_asked_for_looks_like_work_and_takes_a_careless_raters_ratings_out():
    job = make_job(2, launch=False, gold_min_seen=4)
    with pytest.raises(Refused, match="too little gold"):
        lifecycle.launch(job, None)
    gold_units.upload(job, as_file(GOLD), "gold.jsonl", None)
    job = lifecycle.launch(lifecycle.update(job, {"clarity": True}, None), None)
    assert {tuple(hit.payload["scales"]) for hit in Hit.objects.all()} == {("clarity",)}

    careless = work_through(job, lambda page: {"score": "10"})
    work_through(job, lambda page: {"score": "1" if "Different" in page.texts["b"] else "8"})
    assert not careless.worker.counts
    assert [(row["n"], row["mean"]) for row in results_of(job)] == [(1, 8), (1, 8)]
    assert_verified()


def test_a_job_pauses_at_its_budget_with_whole_pairs():
    job = make_job(5, raters=2, prices={"rating": 10}, budget=45)
    for _ in range(2):
        work_through(job, lambda page: {"score": "5"})
    job.refresh_from_db()
    assert (job.state, job.spent, sorted(row["n"] for row in results_of(job))) == ("paused", 40, [0, 0, 0, 2, 2])
    assert_verified()


def test_more_pairs_reopen_a_finished_job_but_not_a_closed_one():
    job = make_job()
    work_through(job, lambda page: {"score": "5"})
    assert pairs.upload(job, as_file(pair_rows(2)), "more.jsonl", None)["added"] == 1
    late = Person(job)
    lifecycle.close(job, None)
    late.do(score="3")
    assert [row["mean"] for row in results_of(job)] == [5, 3]
    with pytest.raises(Refused, match="closed"):
        pairs.upload(job, as_file(pair_rows(3)), "more.jsonl", None)
    assert_verified()


def test_verify_names_a_pair_whose_hit_was_closed_too_soon():
    job = make_job()
    job.hits.update(open=False, ticket=None)
    with pytest.raises(AssertionError, match="does not offer the HITs"):
        assert_verified()


@pytest.mark.parametrize("name", results.FILES)
@pytest.mark.parametrize(("kind", "positive"), [("rating", 0), ("audit", 2), ("comparison", 0)])
def test_describe_reads_the_results(tmp_path, kind, positive, name):
    job = make_job(pair_rows(2, other="It is old."), kind=kind)
    work_through(job, lambda page: {"score": "9", "answer": "yes"})
    (tmp_path / name).write_bytes(b"".join(results.file(job, name)))
    call_command("describe", str(tmp_path / name), "--json", stdout=(out := io.StringIO()))
    described = json.loads(out.getvalue())
    assert (described["pairs"], described["positive"]) == (2, positive)
