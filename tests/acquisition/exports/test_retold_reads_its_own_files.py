"""Whatever Retold writes, it reads back unchanged."""

import io
import zipfile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from acquisition.campaigns.utterances import slot_values
from acquisition.exports import corpus
from acquisition.jobs import results
from acquisition.reading import read_pairs, read_sources
from acquisition.release.formats import FORMATS
from acquisition.setup import campaign_file
from hits.texts import formulas
from tests.acquisition.campaigns.utterances.helpers import ALONE, running, written
from tests.support.campaigns import researcher
from tests.support.jobs import make_job

PIECES = [
    *"=+-@＝'\"#\\,;|:{}<&% \t\n\x85\u2028é橋🙂",
    "NA",
    "08",
    "null",
    "2026-05-04",
    "-DOCSTART-",
    "# id = 1",
    "word",
]
ANY = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
TEXT = ANY.map(str.strip).filter(bool)  # as forms and imports store it
TRIP = '[Ghent]{"entity": "city", "role": "to"} on [May 4](day)'


def property_test(examples):
    return settings(max_examples=examples, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


@pytest.fixture
def campaign(transactional_db):
    """Two sources. The first and its paraphrase are for the test to overwrite."""
    seeds = [{"id": str(n), "text": f"trip{n} to {TRIP}", "intent": "trip", "note": "-"} for n in range(2)]
    campaign = running(seeds, slots="rasa", publish_columns=["note"], **ALONE)
    written(campaign, lambda shown: f"please {shown['input']}")
    campaign.chains.update(split="train")
    return campaign


def store(campaign, paraphrase, **of_source):
    campaign.chains.filter(ref="0").update(**of_source)
    campaign.sentences.filter(chain=campaign.chains.earliest("id")).update(text=paraphrase)


def file(campaign, name):
    return b"".join(FORMATS[name].write(campaign))


def first_pair(content, name):
    first, _ = read_pairs(content, name=name)
    return first.source, first.paraphrase, first.label


@given(ANY)
def test_the_guard_against_formulas_can_be_undone(text):
    cell = formulas.guarded(text)
    assert formulas.unguarded(cell) == text
    assert not cell.lstrip('" ').startswith(("=", "+", "-", "@", "\t", "\n"))


@property_test(40)
@given(TEXT, TEXT, TEXT)
@example("-5 degrees", "'=1", "@home")
def test_the_corpus_and_the_benchmark(campaign, source, paraphrase, note):
    store(campaign, paraphrase, source=source, marked="", extra={"note": note, "intent": "08"})
    for name in ("corpus.jsonl", "corpus.csv", "corpus.parquet"):
        content = file(campaign, name)
        assert first_pair(content, name) == (source, paraphrase, True), name
        row = read_sources(content, name=name, column="paraphrase").rows[0]
        assert (row.text, row.extra["note"], row.extra["intent"]) == (paraphrase, note, "08"), name
    row = read_sources(file(campaign, "benchmark.jsonl"), name="benchmark.jsonl").rows[0]
    assert (row.ref, row.text, row.extra["note"]) == ("0", paraphrase, note)


@property_test(60)
@given(ANY, ANY, TEXT)
@example("# ", " #1 \\# -DOCSTART-", "08")
def test_the_files_for_an_assistant(campaign, before, after, intent):
    paraphrase = f"{before} May 4, Ghent {after}".strip()
    store(campaign, paraphrase, extra={"intent": intent})
    for name in ("nlu.yml", "corpus.conll"):
        row, _ = read_sources(file(campaign, name), name=name).rows
        found = slot_values.parse(row.marked or row.text, "rasa")
        slots = [(kept.name, corpus.role(kept), found.text[slice(*kept.span)]) for kept in found.kept]
        assert (found.text, row.extra["intent"]) == (paraphrase, intent), name
        assert slots == [("day", None, "May 4"), ("city", "to", "Ghent")], name


@property_test(8)
@given(TEXT, TEXT)
@example("-5 degrees", "'=1 said")
def test_the_release(campaign, source, paraphrase):
    store(campaign, paraphrase, source=source, marked="")
    release = zipfile.ZipFile(io.BytesIO(file(campaign, "release.zip")))
    for name in ("pairs/natural/train.jsonl", "parquet/natural/train.parquet", "paraphrases.jsonl"):
        assert first_pair(release.read(name), name) == (source, paraphrase, True), name
    # The MSRP layout has no quoting, so it cannot hold a tab, a line break or a quotation mark that stays open.
    *texts, _ = first_pair(release.read("msrp/natural/train.tsv"), "train.tsv")
    assert [text.replace("“", '"') for text in texts] == [" ".join(text.split()) for text in (source, paraphrase)]


@property_test(15)
@given(ANY, ANY, st.dictionaries(TEXT, ANY, max_size=2))
def test_a_campaign_file(campaign, text, ref, extra):
    campaign.chains.filter(pk=campaign.chains.earliest("id").pk).update(marked=f"go {text} on", ref=ref, extra=extra)
    copy = campaign_file.load(io.BytesIO(b"".join(campaign_file.save(campaign))), researcher())
    assert copy.chains.values_list("source", "ref", "extra").earliest("id") == (f"go {text} on", ref, extra)


@pytest.fixture
def job(db):
    return make_job(2)


@property_test(40)
@given(TEXT, TEXT)
@example("-5 degrees", "'=1")
def test_a_jobs_results(job, source, paraphrase):
    job.pairs.filter(pk=job.pairs.earliest("id").pk).update(source=source, paraphrase=paraphrase)
    for name in results.FILES:
        assert first_pair(b"".join(results.file(job, name)), name)[:2] == (source, paraphrase), name
