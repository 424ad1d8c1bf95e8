import json
import threading
from collections import Counter
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from acquisition import downloads, release
from acquisition.jobs import drawing
from acquisition.recruiting import erasure
from acquisition.release.versions import VERSIONS, Split
from acquisition.studies import lifecycle
from hits.work import joining
from tests.acquisition.release.releases import files_of, opened, rows, varied, work_on, worked_campaign, zipped
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.jobs import make_job, work_through

pytestmark = pytest.mark.django_db(transaction=True)


def test_splits_hold_every_judged_pair_and_never_divide_a_chain():
    campaign = worked_campaign(6, people=2)
    files = files_of(campaign)
    splits = {name: rows(files, f"pairs/natural/{name}.jsonl") for name in ("train", "dev", "test")}
    chains = [{row["source_id"] for row in found} for found in splits.values()]
    assert [len(found) for found in chains] == [4, 1, 1]
    assert len(set().union(*chains)) == 6
    released = {row["id"]: row["label"] for found in splits.values() for row in found}
    judged = campaign.sentences.filter(status__in=["accepted", "not_equivalent"])
    assert released == {sentence.pk: int(sentence.status == "accepted") for sentence in judged}
    assert set(released.values()) == {0, 1}
    counted = Counter((v["task"], v["kind"], v["label"]) for v in rows(files, "votes.jsonl") if v["counted"])
    assert all(row["equivalence_no"] == counted[row["id"], "equivalence", "no"] for row in splits["train"])


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 0.05, 0.1, 0.35, 0.95, 1])), max_size=60))
def test_the_balanced_versions_are_balanced_subsets(pairs):
    with closing(Split()) as split:
        for number, (label, overlap) in enumerate(pairs):
            row = {
                "id": number,
                "source_id": 1,
                "source": "a\nb",
                "paraphrase": "c",
                "label": label,
                "overlap": overlap,
            }
            split.add(row, downloads.json_line(row))
        drawn = {name: list(map(json.loads, b"".join(split.jsonl(name)).splitlines())) for name in VERSIONS}
        for name, found in drawn.items():
            assert split.size(name) == len({row["id"] for row in found}) == b"".join(split.msrp(name)).count(b"\n") - 1
    assert len(drawn["natural"]) == len(pairs)
    fewer = min(sum(label == wanted for label, _ in pairs) for wanted in (0, 1))
    assert sorted(row["label"] for row in drawn["label_balanced"]) == [0] * fewer + [1] * fewer
    bands = Counter(min(int(row["overlap"] * 10), 9) for row in drawn["overlap_balanced"])
    assert len(set(bands.values())) == min(len(pairs), 1)


def test_the_admin_rest_and_the_command_give_the_same_bytes_whatever_the_time(campaign, client, tmp_path, monkeypatch):
    first = zipped(campaign)
    monkeypatch.setattr("time.localtime", lambda *_: (2031, 5, 6, 7, 8, 10, 0, 0, 0))
    client.force_login(researcher())
    call_command("export", "study", "-o", tmp_path / "out.ZIP")
    assert (tmp_path / "out.ZIP").read_bytes() == first
    assert client.get("/admin/campaigns/study/corpus/release.zip").getvalue() == first
    assert api_client().get("/api/v1/campaigns/study/release.zip").getvalue() == first
    assert api_client("stranger").get("/api/v1/campaigns/study/release.zip").status_code == 404


def test_work_goes_on_during_a_build_and_does_not_reach_it():
    campaign = worked_campaign(4, people=2, tasks=10)
    before, building = zipped(campaign), release.build(campaign)
    first_piece = next(building)

    def finish():
        work_on(campaign, varied, people=2)
        connection.close()

    worker = threading.Thread(target=finish)
    worker.start()
    worker.join(50)
    assert not worker.is_alive(), "the build blocks workers"
    assert first_piece + b"".join(building) == before
    assert "Collection was unfinished" in opened(before)["README.md"]
    after = files_of(campaign)
    assert "Collection was unfinished" not in after["README.md"]
    old, new = ({r["source_id"]: r["split"] for r in rows(f, "paraphrases.jsonl")} for f in (opened(before), after))
    assert old.items() < new.items()


def test_an_abandoned_download_leaves_no_transaction_open(campaign):
    building = release.build(campaign)
    next(building)
    building.close()
    assert lifecycle.update(campaign, {"name": "Renamed"}, None).name == "Renamed"


def test_no_secret_of_a_worker_or_the_campaign_is_released(campaign):
    campaign.workers.update(platform_id="5f3a-platform-id")
    campaign.chains.update(extra={"private": "another-column"})
    worker, everything = campaign.workers.first(), "".join(files_of(campaign).values())
    assert worker.pseudonym in everything
    for secret in (worker.platform_id, worker.token, worker.person, worker.code, campaign.key, "another-column"):
        assert secret not in everything


@pytest.mark.parametrize("erased", [False, True])
def test_nothing_by_a_worker_who_withdrew_is_released_even_from_a_job(erased):
    campaign = worked_campaign(2, people=2, rounds=1)
    job = make_job(0, kind="rating", launch=False)
    drawing.draw(job, campaign, None, 0, None)
    work_through(lifecycle.launch(job, None), lambda page: {"score": "7"})
    leaver = campaign.sentences.filter(status="accepted").first().worker
    texts = list(leaver.sentences.values_list("text", flat=True))
    assert any(text in files_of(campaign)["jobs/rating-job.jsonl"] for text in texts)
    if erased:
        erasure.erase(campaign, leaver, None)
    else:
        joining.withdraw(leaver)  # and the background work has not caught up
    files = files_of(campaign)
    assert not [trace for trace in (*texts, leaver.pseudonym) if trace in "".join(files.values())]
    blank = [row for row in rows(files, "paraphrases.jsonl") if row["paraphrase"] is None]
    assert [row["status"] for row in blank] == ["withdrawn"] * len(texts)
    assert "none was excluded and 1 withdrew" in files["README.md"]
    assert ("We erased the data of 1 worker." in files["README.md"]) == erased


def test_a_campaign_with_no_work_gives_a_card_that_says_so():
    files = files_of(make_campaign(launch=False))
    assert "there are no data files" in files["README.md"]
    assert not [path for path in files if path.endswith(".jsonl")]
