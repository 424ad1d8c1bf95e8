import pytest

from acquisition.reading import read_pairs, read_sources
from tests.acquisition.campaigns.utterances import helpers as u

pytestmark = pytest.mark.django_db

FLIGHT = 'fly [Ulm]{"entity": "city", "role": "from"} to [New York]{"entity": "city", "role": "to"}'
REWRITES = {  # each source's rewrite, and that with its slots
    FLIGHT: (
        "# 4: New York, from Ulm!",
        '# 4: [New York]{"entity": "city", "role": "to"}, from [Ulm]{"entity": "city", "role": "from"}!',
    ),
    "=add [two](n)": ("+ two, please", "+ [two](n), please"),
    "'=as it was": ("'-like before", "'-like before"),
    "'tis so": ("'twas \\# so", "'twas \\# so"),
}


def test_texts_slots_and_intents_are_unchanged():
    campaign = u.running([{"text": text, "intent": "08"} for text in REWRITES], **u.ALONE)
    by_source = dict(
        zip(campaign.chains.order_by("id").values_list("source", flat=True), REWRITES.values(), strict=True)
    )
    u.written(campaign, lambda shown: by_source[shown["input"]][0])
    for name in ("corpus.csv", "corpus.jsonl", "corpus.parquet"):
        found = {pair.source: pair.paraphrase for pair in read_pairs(u.download(name))}
        assert found == {source: plain for source, (plain, _) in by_source.items()}, name
    for name, options in {"corpus.conll": {}, "nlu.yml": {}, "corpus.csv": {"column": "paraphrase"}}.items():
        found = {
            (row.marked or row.text, row.extra["intent"]) for row in read_sources(u.download(name), **options).rows
        }
        assert found == {(marked, "08") for _, marked in REWRITES.values()}, name


def test_other_files_keep_their_apostrophes():
    assert [pair.source for pair in read_pairs(b"source,paraphrase\n'=1+1,two")] == ["'=1+1"]
