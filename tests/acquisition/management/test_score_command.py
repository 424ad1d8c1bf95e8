"""These tests have no database access, so a query would fail them."""

import io
import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest
from django.core.management import CommandError, call_command

from scoring import divergence, meaning
from tests.conftest import ROOT
from tests.support.needs import need_module

PAIRS = [
    ("Zoë bought a red bicycle in Lyon.", "In Lyon, Zoë purchased a red bicycle."),
    ("Zoë bought a red bicycle in Lyon.", "Zoë bought a bicycle."),
]


def write_pairs(path, pairs):
    path.write_text("source\tparaphrase\n" + "".join("\t".join(pair) + "\n" for pair in pairs), "utf-8")
    return path


def score(*arguments):
    output = io.StringIO()
    call_command("score", *arguments, stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture
def file(tmp_path):
    return write_pairs(tmp_path / "pairs.tsv", PAIRS)


def test_each_pair_gets_one_signed_line_in_order(file):
    assert score(file) == [{"source": a, "paraphrase": b, **asdict(divergence(a, b))} for a, b in PAIRS]


def test_no_row_of_a_corpus_with_stray_quotes_is_lost(public_data):
    assert len(score(public_data / "msrp/msr_paraphrase_test.txt")) == 1725


def test_the_meaning_flag_adds_a_signed_score(file):
    need_module("torch", "meaning")
    faithful, shortened = score(file, "--meaning")
    assert shortened["meaning"] < meaning.THRESHOLD < faithful["meaning"]
    assert faithful["meaning_signature"] == meaning.load().signature


def test_a_model_that_cannot_load_stops_the_command(file, monkeypatch, tmp_path):
    monkeypatch.setenv("RETOLD_MEANING_MODEL", str(tmp_path / "nowhere"))
    with pytest.raises(CommandError, match="not a folder|pip install"):
        score(file, "--meaning")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match="nowhere.tsv"):
        score(tmp_path / "nowhere.tsv")


def test_a_bad_row_is_named_by_its_line(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"source": "One two.", "paraphrase": "Two one."}\n{"source": "Three four."}\n')
    with pytest.raises(CommandError, match="Line 2"):
        score(path)


def test_a_text_over_the_limit_is_named_by_its_line(tmp_path):
    path = write_pairs(tmp_path / "long.tsv", [("a" * 10_000, "b"), ("a", "b" * 10_001)])
    with pytest.raises(CommandError, match="Line 3: .*10,000 characters"):
        score(path)


def test_it_needs_no_database_and_ends_quietly_when_its_reader_leaves(tmp_path):
    path = write_pairs(tmp_path / "many.tsv", PAIRS * 1000)
    settings = {"RETOLD_DATA_DIR": str(tmp_path), "DATABASE_URL": f"sqlite:///{tmp_path}/absent/db.sqlite3"}
    with subprocess.Popen(
        [sys.executable, "manage.py", "score", path],
        cwd=ROOT,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        first = json.loads(process.stdout.readline())
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert first["source"] == PAIRS[0][0]
