import json
import statistics
import weakref
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.corpus import census
from scoring.corpus.report import describe
from scoring.corpus.tally import Sample, Tally


@dataclass
class Pair:
    source: str
    paraphrase: str
    label: bool | None = None
    score: float | None = None


@pytest.fixture(autouse=True)
def no_wordnet(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))


def labelled(count):
    return [Pair(f"fox {n} runs", f"fox {n} runs on" if n % 2 else "a hen", bool(n % 2)) for n in range(count)]


def test_a_test_file_of_one_label_gets_no_baseline():
    report = describe(labelled(40), test=[pair for pair in labelled(10) if pair.label])
    assert report["baseline"] is None and "a test pair of each" in report["notes"][-1]


def test_labels_and_each_kind_of_duplicate_are_counted():
    report = describe(
        [
            Pair("a b", "c", True),
            Pair("A, b!", "c", False),
            Pair("c", "a b", True),
            Pair("d", "D.", score=4.5),
        ]
    )
    assert [report[key] for key in ("pairs", "positive", "negative", "unlabelled")] == [4, 2, 1, 1]
    assert report["duplicates"] == {"repeated": 1, "reversed": 1, "identical": 1}
    assert report["distinct_sources"] == 3
    assert report["lengths"]["source"]["mean"] == 1.5
    assert report["scores"]["mean"] == 4.5
    assert report["baseline"] is None
    assert "5 training pairs of each label" in report["notes"][-1]
    assert "no synonyms" in report["notes"][0]


@settings(max_examples=25)
@given(st.lists(st.builds(Pair, st.text(max_size=12), st.text(max_size=12), st.none() | st.booleans()), max_size=6))
def test_any_texts_give_strict_json_whose_histograms_hold_every_pair(pairs):
    report = describe(pairs, language="zh")
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    for summary in report["metrics"].values():
        assert (sum(summary["histogram"]["counts"]) if summary else 0) == len(pairs)


def test_without_a_test_file_no_source_is_on_both_sides():
    counted = census.Census(has_test_split=False)
    for pair in labelled(100) * 2:
        counted.add(pair, in_test=False)
    train, test = ({pair[0] for pair in part.draw(len, 10_000)} for part in (counted.train, counted.test))
    assert not train & test
    assert 15 < len(test) < 45


def test_a_sample_is_named_and_the_rest_covers_every_pair(monkeypatch):
    monkeypatch.setattr(census, "SAMPLE", 10)
    report = describe(labelled(50))
    assert (report["metrics"]["ter"]["count"], report["metrics"]["pinc"]["count"]) == (10, 50)
    assert "ROUGE, TER and METEOR are from a random sample of 10 pairs." in report["notes"]
    assert report == describe(labelled(50))


def test_texts_outside_the_samples_are_not_kept(monkeypatch):
    class Text(str):
        pass

    monkeypatch.setattr(census, "SAMPLE", 10)
    counted, alive = census.Census(has_test_split=False), weakref.WeakSet()
    for number in range(300):
        alive.add(text := Text(f"fox {number}"))
        counted.add(Pair(text, "hen"), in_test=False)
    assert len(alive) <= 11


def test_a_very_long_pair_is_counted_but_kept_from_the_slow_metrics():
    report = describe([Pair("word " * 201, "word"), Pair("a b", "a c")])
    assert (report["pairs"], report["metrics"]["ter"]["count"]) == (2, 1)
    assert "over 200 words" in report["notes"][0]


@pytest.mark.parametrize("wrap", [list, iter])
def test_progress_rises_to_one(wrap):
    seen = []
    assert describe(wrap(labelled(250)), progress=seen.append)["pairs"] == 250
    assert seen == sorted(seen)
    assert len(set(seen)) > 3
    assert seen[-1] == 1


@given(st.lists(st.floats(-1, 2), min_size=1))
def test_a_tally_has_the_mean_and_spread_of_its_values(values):
    tally = Tally()
    for value in values:
        tally.add(value)
    summary = tally.summary()
    assert (summary["mean"], summary["sd"]) == pytest.approx(
        (statistics.mean(values), statistics.pstdev(values)), abs=1e-6
    )


def test_a_sample_covers_the_whole_stream_even_when_a_budget_cuts_it():
    sample = Sample(1_000)
    for number in range(2_000):
        sample.add(number)
    drawn = sample.draw(lambda number: 1, 400)
    assert len(set(drawn)) == 400
    assert 900 < statistics.mean(drawn) < 1_100
