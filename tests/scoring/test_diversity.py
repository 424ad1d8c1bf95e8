import json
from statistics import fmean

import pytest
import sacrebleu
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

import scoring
from benchmarks.evidence import diversity
from tests.support.needs import need_module

TEXTS = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7).map(" ".join), min_size=2, max_size=6)


def test_known_values():
    found = scoring.diversity(["a b c", "A b d!"])
    assert (found.vocabulary, found.ngram_distance) == (4, pytest.approx(1 - (2 / 4 + 1 / 3 + 0) / 3))
    assert scoring.diversity(["hi", "Hi"]).ngram_distance == 0 and scoring.diversity(["hi", "ho"]).ngram_distance == 1
    assert scoring.diversity([]).vocabulary == 0 and scoring.diversity(["alone"]).ngram_distance is None


@given(TEXTS)
def test_self_bleu_is_sacrebleus_and_order_does_not_matter(texts):
    bleu = sacrebleu.BLEU(tokenize="none", effective_order=True)
    theirs = fmean(bleu.sentence_score(text, texts[:n] + texts[n + 1 :]).score for n, text in enumerate(texts))
    assert scoring.diversity(texts).self_bleu == pytest.approx(theirs / 100)
    assert scoring.diversity(texts[::-1]) == scoring.diversity(texts)


def test_a_sample_of_pairs_says_so_and_is_close():
    texts = [f"a{n % 3} b{n % 5} c{n % 7}" for n in range(100)]
    whole, sample = scoring.diversity(texts), scoring.diversity(texts, most_pairs=2000)
    assert (whole.sampled, sample.sampled) == (False, True)
    assert sample.ngram_distance == pytest.approx(whole.ngram_distance, abs=0.01)


@pytest.mark.parametrize(("name", "expected"), [("same_0", 0.881), ("random_2", 0.889), ("unique_2", 0.926)])
def test_real_crowds_are_most_diverse_when_the_most_unusual_is_passed_on(public_data, name, expected):
    assert diversity.measure(public_data, name).ngram_distance == pytest.approx(expected, abs=0.005)


def test_describe_tells_changes_of_meaning_from_changes_of_syntax(tmp_path, capsys):
    for module in ("apted", "spacy", "en_core_web_sm", "sentence_transformers"):
        need_module(module, "analysis")
    groups = {
        "meaning": ["The dog chased the cat.", "The bank raised the rate."],
        "syntax": ["The dog chased the cat.", "It was the cat that was chased by the dog."],
    }
    rows = [{"source": name, "paraphrase": text, "kind": name} for name, texts in groups.items() for text in texts]
    (path := tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call_command("describe", path, "--group-column", "kind", "--models", "--no-profile", "--json")
    meaning, syntax = json.loads(capsys.readouterr().out)["diversity"]["groups"]
    assert meaning["syntactic_distance"] == 0 and syntax["syntactic_distance"] > 0.3
    assert meaning["embedding_distance"] > 0.6 and syntax["embedding_distance"] < 0.3
    call_command("describe", path, "--group-column", "kind", "--no-profile")
    assert "Diversity: Group syntax" in capsys.readouterr().out
    with pytest.raises(CommandError, match="no column .*intent"):
        call_command("describe", path, "--group-column", "intent", "--no-profile")
