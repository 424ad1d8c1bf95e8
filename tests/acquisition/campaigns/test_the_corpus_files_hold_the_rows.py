import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from acquisition import downloads
from acquisition.exports import corpus
from acquisition.release.formats import FORMATS
from tests.support.campaigns import Person, make_campaign
from tests.support.corpus_rows import corpus_rows

TEXT = st.text(st.sampled_from("=+-@\t\r\n ,;\"'\\%s\x85\u2028\x01aé🙂"), max_size=6)


@pytest.fixture
def campaign(db):
    campaign = make_campaign(1, preset="pilot", rounds=2)
    person = Person(campaign)
    while person.page.kind != "done":
        person.do(text=f"Wording {person.page.hidden['task']}.", answer="yes")
    return campaign


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXT, TEXT, TEXT, st.dictionaries(TEXT, TEXT, max_size=3), st.none() | st.floats(0, 1))
def test_each_file_is_what_the_general_writers_make_of_the_rows(campaign, monkeypatch, source, text, ref, extra, score):
    monkeypatch.setattr(corpus, "BATCH", 1)
    campaign.chains.update(source=source, ref=ref, extra=extra)
    campaign.sentences.filter(round=2).update(text=text, meaning=score, meaning_signature=ref, equivalence_ruling=True)
    rows = list(corpus_rows(campaign))
    assert [rows[1][name] for name in ("source", "paraphrase", "source_columns")] == [source, text, extra]
    assert b"".join(FORMATS["corpus.jsonl"].write(campaign)) == b"".join(downloads.as_jsonl(rows))
    assert b"".join(FORMATS["corpus.csv"].write(campaign)) == b"".join(downloads.as_csv(rows, list(rows[0])))
