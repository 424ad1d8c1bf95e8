import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.evidence import read_tsv
from scoring import SIGNATURE, SIGNATURES, divergence
from scoring.metrics import bleu_divergence, lesk_divergence
from tests.support.needs import need_module

FIELDS = ("pinc", "bleu_divergence", "lesk_divergence")
tokens = st.lists(st.sampled_from("abc"), min_size=1, max_size=14)


def values(source, paraphrase):
    scores = divergence(source, paraphrase)
    return tuple(getattr(scores, field) for field in FIELDS)


def slow_lesk(reference, paraphrase):
    """The definition, word for word."""
    left, right, overlap = list(reference), list(paraphrase), 0
    for length in range(len(left), 0, -1):
        for i in range(len(left) - length + 1):
            for j in range(len(right) - length + 1):
                if left[i : i + length] == right[j : j + length]:
                    left[i : i + length], right[j : j + length] = [0] * length, [1] * length
                    overlap += length**2
    return 1 - overlap / (len(left) * len(right))


def test_all_reference_values_match(public_data):
    rows = read_tsv(public_data / "metric_values.tsv")
    assert len(rows) == 300
    for row in rows:
        expected = [float(row[field]) for field in FIELDS]
        assert values(row["source"], row["paraphrase"]) == pytest.approx(expected, abs=1e-6), row


@pytest.mark.parametrize(
    ("source", "paraphrase", "expected"),
    [
        ("The cat sat down.", "the cat, sat DOWN", (0, 0, 0)),
        ("one two", "three four", (1, 1, 1)),
        ("", "?", (0, 0, 0)),
        ("one two", "", (0, 1, 1)),
        ("", "one two", (1, 1, 1)),
        (
            "the cat sat on the mat",
            "the cat lay on the mat",
            ((1 / 6 + 2 / 5 + 3 / 4 + 1) / 4, 1 - (5 / 6 * 3 / 5 * 1 / 4 * 1 / 6) ** 0.25, 1 - 13 / 36),
        ),
    ],
)
def test_known_and_degenerate_pairs(source, paraphrase, expected):
    assert values(source, paraphrase) == pytest.approx(expected)


def test_every_score_has_a_signature():
    assert divergence("a", "b").signature == SIGNATURE
    assert tuple(SIGNATURES) == FIELDS


@given(tokens, tokens)
def test_text_and_token_functions_agree_and_stay_in_range(reference, paraphrase):
    scores = values(" ".join(reference), " ".join(paraphrase))
    assert scores[1:] == (bleu_divergence(reference, paraphrase), lesk_divergence(reference, paraphrase))
    assert all(0 <= score <= 1 for score in scores)


@settings(max_examples=400)
@given(tokens, tokens)
def test_lesk_follows_its_definition_through_ties(reference, paraphrase):
    assert lesk_divergence(reference, paraphrase) == slow_lesk(reference, paraphrase)


@given(tokens, tokens)
def test_bleu_equals_sacrebleu(reference, paraphrase):
    need_module("sacrebleu", "test")
    from sacrebleu import sentence_bleu

    bleu = sentence_bleu(" ".join(paraphrase), [" ".join(reference)], tokenize="none").score
    assert bleu_divergence(reference, paraphrase) == pytest.approx(1 - bleu / 100, abs=1e-9)


@pytest.mark.parametrize(
    ("source", "paraphrase", "expected"),
    [
        ("a " * 1000, "a " * 999, 1 - 999 / 1000),
        ("人" * 2000, "人山" * 1000, 1 - 1000 / 2000**2),
        ("人山" * 1000, "山人" * 1000, 1 - (1999**2 + 1) / 2000**2),
    ],
    ids=["one word", "many short runs", "one long run"],
)
def test_lesk_is_right_on_the_longest_repetitive_texts(source, paraphrase, expected):
    assert divergence(source, paraphrase).lesk_divergence == pytest.approx(expected, abs=1e-12)
