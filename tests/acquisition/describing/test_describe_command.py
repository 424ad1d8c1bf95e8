import io
import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from acquisition.describing.pairs import describe_pairs, side_by_side
from acquisition.reading import Pair
from tests.conftest import ROOT

LABELLED = "id\tsentence1\tsentence2\tlabel\n" + "".join(
    f"{n}\tThe fox {n} runs home.\t{f'The fox {n} runs.' if n % 2 else 'A hen sits still.'}\t{n % 2}\n"
    for n in range(40)
)


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("RETOLD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.tsv").write_text(LABELLED)


def describe(*arguments):
    call_command("describe", *map(str, arguments), stdout=(out := io.StringIO()))
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


def test_msrp_has_the_figures_that_rus_reports(public_data, monkeypatch):
    monkeypatch.setattr("scoring.corpus.census.SAMPLE", 50)  # No figure below depends on it.
    report = describe(ROOT / public_data / "msrp", "--json")
    assert (report["pairs"], report["positive"], report["layout"]) == (5801, 3900, "msrp")
    assert report["mean_overlap"] == pytest.approx(0.68, abs=0.01)
    assert (report["baseline"]["train_pairs"], report["baseline"]["test_pairs"]) == (4076, 1725)
    assert report["baseline"]["best"]["accuracy"] >= 0.725


def test_a_folder_is_one_corpus_and_its_dev_file_counts_as_training(tmp_path):
    for name in ("x_train.tsv", "x-dev.tsv", "test.tsv", "latest.tsv"):
        (tmp_path / name).write_text(LABELLED)
    baseline = describe(tmp_path, "--json")["baseline"]
    assert (baseline["split"], baseline["train_pairs"], baseline["test_pairs"]) == ("given", 80, 40)


def test_a_test_file_can_be_named():
    report = describe("pairs.tsv", "--test", "pairs.tsv", "--json")
    assert (report["pairs"], report["baseline"]["test_pairs"]) == (80, 40)


def test_corpora_stand_side_by_side(tmp_path):
    (tmp_path / "a.txt").write_text("One two three.\nFour five.\n")
    (tmp_path / "b.txt").write_text("One two.\nFive four.\n")
    arguments = ("pairs.tsv", "--aligned", "a.txt", "b.txt")
    lines = [line.split() for line in describe(*arguments).splitlines()]
    assert lines[0] == ["pairs.tsv", "b.txt"]
    assert ["Pairs", "40", "2"] in lines
    assert ["Positive", "20", "(50.0%)", "-"] in lines
    assert [report["layout"] for report in describe(*arguments, "--json")] == ["paws", "aligned"]


def test_the_table_of_a_stored_report_has_only_the_rows_that_it_fills():
    stored = json.loads(json.dumps(describe_pairs([Pair(1, "a b", "a c")], name="ours")))
    table = {section.title: dict(section.rows) for section in side_by_side([stored])}
    assert table["Labels"] == {"Unlabelled": ["1 (100.0%)"]}
    assert table["Pairs by word overlap"]["50% to 60%"] == ["1 (100.0%)"]
    assert "Task profile" not in table
    assert side_by_side([describe_pairs([], name="empty")])[0].rows[0] == ("Pairs", ["0"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a file"),
        (["gone.tsv"], "gone.tsv does not exist"),
        (["."], "has train, dev or test in its name"),
        (["pairs.tsv", "pairs.tsv", "--test", "pairs.tsv"], "single FILE"),
        (["pairs.tsv", "--test", "bad.tsv"], "bad.tsv: .*42.*maybe"),
        (["--aligned", "pairs.tsv", "bad.tsv"], "41 lines and the second 42"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, arguments, message):
    (tmp_path / "bad.tsv").write_text(LABELLED + "40\tA fox.\tA hen.\tmaybe\n")
    with pytest.raises(CommandError, match=message):
        describe(*arguments)


def test_a_damaged_profile_costs_only_its_own_part_of_the_report():
    report = describe("pairs.tsv", "--profile", "pairs.tsv", "--json")
    assert (report["pairs"], report["task_profile"]) == (40, None)
    assert "not a task profile" in report["notes"][-1]


def test_the_report_needs_neither_the_extra_nor_a_database(tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'spacy', 'torch', 'pandas']));"
        "from acquisition.cli import main; main()"
    )

    def run(*arguments):
        command = [sys.executable, "-c", script, *arguments, str(tmp_path / "pairs.tsv")]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)

    assert json.loads(run("describe", "--json").stdout)["baseline"]["best"]["accuracy"] == 1
    assert 'pip install ".[analysis]"' in run("train_profile").stderr
    assert not list(tmp_path.glob("data/*.sqlite*"))
