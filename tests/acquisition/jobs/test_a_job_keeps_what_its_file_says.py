import pytest

from acquisition.jobs import gold_units
from acquisition.reading import ReadError
from hits.trust import gold
from tests.support.jobs import as_file, make_job, pair_rows, results_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("columns", [{"label": "1", "score": "4.50"}, {"Quality": "0", "rating": "3", "note": "x"}])
def test_results_carry_the_files_own_labels_and_scores(columns):
    [result] = results_of(make_job(pair_rows(1, **columns), launch=False))
    assert result["pair_columns"] == columns


def test_a_label_that_retold_does_not_know_is_just_a_column():
    rows = [row | {"quality": word} for row, word in zip(pair_rows(3), ("good", "bad", "good"), strict=True)]
    found = results_of(make_job(rows, launch=False))
    assert [result["pair_columns"]["quality"] for result in found] == ["good", "bad", "good"]


@pytest.mark.parametrize("beside", [{"label": 1}, {"status": "accepted", "round": 1}])
def test_gold_follows_the_answer_column_whatever_else_the_file_holds(beside):
    job = make_job(launch=False)
    gold_units.upload(job, as_file(pair_rows(1, answer="No", **beside)), "gold.jsonl", None)
    assert [unit.expected for unit in gold.units(job.pk)] == [{"answer": False}]


def test_an_empty_answer_is_not_filled_in_from_another_column():
    with pytest.raises(ReadError, match="needs a known answer"):
        gold_units.upload(make_job(launch=False), as_file(pair_rows(1, answer="", label=1)), "gold.jsonl", None)
