import importlib.util
import io
import itertools
import json

from django.core.management import call_command

from acquisition.describing.pairs import describe_pairs, side_by_side
from acquisition.reading import Pair
from tests.support.needs import missing, need_module

SCENES = list(itertools.product(["farmer", "pilot", "teacher", "nurse"], ["gate", "window", "box", "letter"]))
SHORTENED = [
    (f"After a long day the tired {who} slowly opened the {what}.", f"The {who} opened the {what}.")
    for who, what in SCENES
]
PASSIVE = [(f"A {who} closed a {what}.", f"A {what} was closed by a {who}.") for who, what in SCENES]


def test_a_trained_profile_gives_a_corpus_its_share_of_each_task(tmp_path, monkeypatch):
    need_module("sentence_transformers", "analysis")
    need_module("spacy", "analysis")
    if not importlib.util.find_spec("en_core_web_sm"):
        missing("spaCy's English model", "python -m spacy download en_core_web_sm")
    monkeypatch.setenv("RETOLD_DATA_DIR", str(tmp_path / "data"))
    for name, pairs in (("compression", SHORTENED), ("other", PASSIVE)):
        rows = [{"source": a, "paraphrase": b, "label": 1} for a, b in pairs[:12]]
        rows.append({"source": "It rained all day.", "paraphrase": "Nobody came.", "label": 0})
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    out = io.StringIO()
    call_command("train_profile", f"{tmp_path}/compression.jsonl", f"voice={tmp_path}/other.jsonl", stdout=out)
    assert "on 24 pairs: micro-F1 1.000" in out.getvalue()
    assert ["voice", "0", "12"] in [line.split() for line in out.getvalue().splitlines()]

    unseen = [Pair(0, a, b) for a, b in SHORTENED[12:15] + PASSIVE[15:]]
    report = describe_pairs(unseen, name="mixed")
    assert side_by_side([report])[-1] == ("Task profile", [("compression", ["75.0%"]), ("voice", ["25.0%"])])
    assert describe_pairs(unseen, name="mixed", profile=False)["task_profile"] is None
    assert "for English" in describe_pairs(unseen, name="mixed", language="de")["notes"][-1]
