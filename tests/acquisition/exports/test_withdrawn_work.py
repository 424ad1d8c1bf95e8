"""No download holds the texts, votes or pseudonym of someone who withdrew, even before the background has caught up."""

import io
import zipfile

import pyarrow.parquet
import pytest

from acquisition.background import work
from acquisition.jobs import drawing
from acquisition.models import Chain
from acquisition.release.formats import FORMATS
from acquisition.steering import rulings
from acquisition.studies import lifecycle
from hits.work import joining
from tests.acquisition.campaigns.utterances.helpers import download, lines
from tests.acquisition.release.releases import work_on
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.jobs import make_job, results_of, work_through

pytestmark = pytest.mark.django_db(transaction=True)


def as_text(name, content):
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return "".join(as_text(inner, archive.read(inner)) for inner in archive.namelist())
    if name.endswith(".parquet"):
        return str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist())
    return content.decode()


def job_files(job):
    found = [api_client().get(f"/api/v1/jobs/{job.slug}/{name}") for name in ("results.jsonl", "results.csv")]
    return b"".join(b"".join(each.streaming_content) for each in found).decode()


def everything(job):
    with_options = [f"{name}?include=all&origin=all" for name in FORMATS if FORMATS[name].options]
    files = {name: download(name) for name in [*FORMATS, *with_options, "campaign.json"]}
    found = {name: as_text(name.partition("?")[0], files[name]) for name in files} | {"results": job_files(job)}
    chains = (api_client().get(f"{API}chains/{chain.pk}/").text for chain in Chain.objects.all())
    return found | {"chains/": "".join(chains), "pairs/": api_client().get(f"/api/v1/jobs/{job.slug}/pairs/").text}


def test_no_download_holds_their_work():
    values = {"rounds": 2, "paraphrases_per_input": 1, "material": "utterances"}
    campaign = make_campaign(2, preset="pilot", **values)
    gone, other = work_on(campaign, lambda text, number: f"Bridge wording{number}x.", people=2)
    texts = [sentence.text.split()[1].rstrip(".") for sentence in gone.sentences.all()]
    campaign.gold_rate = 0.1
    campaign.save(update_fields=["gold_rate"])
    rulings.make_gold(campaign, gone.sentences.first(), "equivalence", True, None)
    job = make_job(0, launch=False)
    drawing.draw(job, campaign, None, 1, researcher())
    work_through(lifecycle.launch(job, None), lambda page: {"score": 7})
    written, traces = len(lines("corpus.jsonl?include=all")), [*texts, gone.pseudonym]
    assert all(any(trace in text for trace in traces) for text in everything(job).values())

    joining.withdraw(gone)
    for _ in ("at once", "after the background work"):
        assert [(name, trace) for name, text in everything(job).items() for trace in traces if trace in text] == []
        kept = lines("corpus.jsonl?include=all")
        assert len(kept) == written
        blank = [(row["paraphrase"], row["worker"]) for row in kept if row["status"] == "withdrawn"]
        assert blank == [("", None)] * len(texts)
        assert {row["worker"] for row in lines("votes.jsonl")} == {other.pseudonym}
        assert {row["paraphrase"] for row in results_of(job)} == {each.text for each in other.sentences.all()}
        work.drain()


def test_a_jobs_results_lose_the_pairs_and_ratings_of_its_own_worker():
    job = make_job(1, collect=1)
    fields = {"score": 7, "first": "The café shut.", "text": "Quux closed down.", "phenomenon": "length"}
    worker = work_through(job, lambda page: fields).worker
    assert "Quux" in job_files(job) and worker.pseudonym in job_files(job)
    joining.withdraw(worker)
    assert "Quux" not in job_files(job) and worker.pseudonym not in job_files(job)
    assert [row["n"] for row in results_of(job)] == [0]
