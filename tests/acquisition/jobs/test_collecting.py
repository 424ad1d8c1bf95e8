import random
from statistics import pstdev

import pytest

from acquisition.background import work
from acquisition.jobs import collecting, reports
from acquisition.studies import lifecycle
from hits.db.locking import locked
from hits.kinds.phenomena import PHENOMENA
from hits.trust import standing
from hits.work import answering, joining
from tests.support.campaigns import Person, assert_verified, sentence
from tests.support.jobs import make_job, results_of, work_through

pytestmark = pytest.mark.django_db(transaction=True)
WRITTEN = {"first": "The gate was shut.", "text": "The gate was not shut.", "score": "2", "phenomenon": "negation"}


def simulated_coverage(steer):
    """Writers favour some phenomena (Zipf's law), and follow a suggestion 6 times in 10."""
    job = make_job(0, slug=f"steer-{steer}", collect=95, steer=steer)
    chance, names = random.Random(1), list(PHENOMENA)
    writers = [joining.join(job, f"writer {n}", simulated=True) for n in range(2)]
    while tasks := [task for writer in writers if (task := answering.ask(writer))]:
        for task in tasks:
            if task.hit.kind == "rating":
                answering.submit(task, {"score": 5})
                continue
            own = chance.choices(names, [1 / rank for rank in range(1, 20)])[0]
            named = task.shown.get("phenomenon", own) if chance.random() < 0.6 else own
            answering.submit(task, {"first": sentence(task.pk), "text": "A bridge.", "score": 5, "phenomenon": named})
        work.drain()
    report = reports.report(job)
    assert (report["complete"], report["simulated"]) == (95, True)
    return list(report["coverage"]["phenomenon"].values())


def test_steering_covers_the_19_phenomena_more_evenly():
    steered, free = simulated_coverage(True), simulated_coverage(False)
    print(f"steered {steered}, {pstdev(steered):.1f}; free {free}, {pstdev(free):.1f}")
    assert len(steered) == 19
    assert pstdev(steered) < pstdev(free) / 2
    assert min(steered) > min(free)
    assert_verified()


def test_a_writer_never_rates_their_pair_and_their_own_score_stays_out_of_its_mean():
    job = make_job(0, collect=1)
    writer = Person(job)
    assert "Most needed now" in writer.page.markup
    assert "same words" in writer.do(**WRITTEN | {"text": "the gate was shut"}).markup
    assert WRITTEN["first"] in writer.page.markup
    assert writer.do(**WRITTEN).kind == "wait"
    work_through(job, lambda page: {"score": "4"})
    (row,) = results_of(job)
    assert (row["source"], row["paraphrase"]) == (WRITTEN["first"], WRITTEN["text"])
    assert (row["mean"], row["written"]["score"], row["phenomenon"]) == (4, 2, "negation")
    assert_verified()


def test_few_requests_are_open_at_once_and_they_ask_for_what_is_scarce():
    job = make_job([{"source": "The gate was shut.", "paraphrase": "The gate was shut tight."}], collect=50)
    requests = [hit.payload for hit in job.hits.filter(kind="collecting").order_by("id")]
    assert len({request["phenomenon"] for request in requests}) == len(requests) == collecting.FEWEST_OPEN
    assert [request.get("input") for request in requests[:2]] == [None, "The gate was shut."]
    assert reports.report(job)["coverage"]["overlap_band"] == {"low": 0, "middle": 0, "high": 1}
    assert sorted(request["overlap_band"] for request in requests).count("high") <= 3
    lifecycle.close(job, None)
    assert_verified()


def test_an_excluded_writers_pair_is_withdrawn_and_asked_for_again():
    job = make_job(0, collect=1)
    writer = Person(job)
    writer.do(**WRITTEN)
    with locked(job.pk) as pool:
        worker = writer.worker
        worker.ruling = False
        standing.review(pool, worker)
    work.drain()
    assert results_of(job) == []
    assert Person(job).page.kind == "collecting"
    assert_verified()
