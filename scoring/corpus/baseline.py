"""The lexical-overlap baseline of Rus et al. (2014, section 2): how far does counting shared words get?

A variant is named as in the paper, less its first letter, which chose between two NLP toolkits.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from scoring.corpus.overlap import surface_tokens
from scoring.corpus.words import stemmer

Labelled = tuple[str, str, bool]

STOP_WORDS = 30
DIMENSIONS = {
    "normalisation": {"A": "average length", "M": "maximum length"},
    "tokens": {"P": "with punctuation", "W": "words only", "S": "no stop words"},
    "form": {"W": "raw forms", "B": "stems"},
    "case": {"S": "case kept", "I": "case ignored"},
    "grams": {"U": "unigrams", "B": "bigrams"},
    "global weight": {"I": "IDF weights", "E": "entropy weights", "N": "equal weights"},
    "local weight": {"F": "repeats counted", "N": "repeats ignored"},
}


def overlap_baseline(train: Sequence[Labelled], test: Sequence[Labelled], language: str) -> dict[str, Any]:
    """Fit each variant's threshold on `train` and score it on `test`.

    `best` and `worst` are picked by training accuracy. `best_on_test` is the optimistic pick.
    """
    truth = np.array([label for _, _, label in (*train, *test)], dtype=bool)
    cut = len(train)
    variants: list[dict[str, Any]] = []
    for code, overlap in overlaps([(a, b) for a, b, _ in (*train, *test)], cut, language):
        threshold = fit_threshold(overlap[:cut], truth[:cut])
        said = overlap >= threshold
        hits = int((said & truth)[cut:].sum())
        choices = zip(DIMENSIONS.values(), code.split("."), strict=True)
        variants.append(
            {
                "variant": code,
                "description": ", ".join(names[letter] for names, letter in choices),
                "threshold": threshold,
                "train_accuracy": float((said == truth)[:cut].mean()),
                "accuracy": float((said == truth)[cut:].mean()),
                "precision": hits / max(1, int(said[cut:].sum())),
                "recall": hits / max(1, int(truth[cut:].sum())),
            }
        )
    return {
        "train_pairs": cut,
        "test_pairs": len(test),
        "variants": len(variants),
        "majority_accuracy": float((truth[cut:] == (truth[:cut].mean() >= 0.5)).mean()),
        "best": max(variants, key=lambda variant: variant["train_accuracy"]),
        "worst": min(variants, key=lambda variant: variant["train_accuracy"]),
        "best_on_test": max(variants, key=lambda variant: variant["accuracy"]),
    }


def fit_threshold(overlap: np.ndarray, truth: np.ndarray) -> float:
    """The lowest threshold at which "a paraphrase if overlap >= threshold" is right most often."""
    values = np.unique(overlap)
    candidates = np.concatenate([[0.0], (values[:-1] + values[1:]) / 2, [values[-1] + 0.01]])
    rejected_negatives = np.searchsorted(np.sort(overlap[~truth]), candidates)
    rejected_positives = np.searchsorted(np.sort(overlap[truth]), candidates)
    return float(candidates[np.argmax(rejected_negatives - rejected_positives)])


def overlaps(pairs: Sequence[tuple[str, str]], train: int, language: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each variant's name and its overlap for every pair. Weights come from the first `train` pairs."""
    # Sentences 2i and 2i + 1 are pair i. Each token is a number, beside the number of its sentence.
    numbers: dict[str, int] = {}
    rows = [
        [numbers.setdefault(token, len(numbers)) for token in surface_tokens(text)] for pair in pairs for text in pair
    ]
    sentences = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    tokens = np.fromiter(itertools.chain.from_iterable(rows), dtype=np.int64)
    words = list(numbers)
    kept = _kept(words, tokens[sentences < 2 * train])
    stem = stemmer(language)
    forms: dict[str, list[str]] = {"W": words}
    if stem:
        forms["B"] = list(map(functools.partial(_stem_in_case, stem), words))

    for keep, form, case, grams in itertools.product(kept, forms, "SI", "UB"):
        spelled = _numbered(forms[form] if case == "S" else [word.casefold() for word in forms[form]])
        mask = kept[keep][tokens]
        terms, owners = spelled[tokens[mask]], sentences[mask]
        if grams == "B":
            inside = owners[:-1] == owners[1:]
            terms, owners = (terms[:-1] * len(words) + terms[1:])[inside], owners[1:][inside]
        for norm, weights, overlap in _weighted_overlaps(terms, owners, len(pairs), train):
            yield f"{norm}.{keep}.{form}.{case}.{grams}.{weights}", overlap


def _numbered(words: list[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int64)


def _stem_in_case(stem: Callable[[str], str], word: str) -> str:
    """Stemmers write lower case, which would make the two choices of case the same."""
    base = stem(word)
    return base.upper() if word.isupper() else base.capitalize() if word[0].isupper() else base


def _kept(words: list[str], training_tokens: np.ndarray) -> dict[str, np.ndarray]:
    """Which words each choice of tokens keeps. Stop words are the commonest, so any language has them."""
    is_word = np.array([word[0].isalnum() for word in words], dtype=bool)
    frequency: Counter[str] = Counter()
    for number, count in enumerate(np.bincount(training_tokens)):
        if is_word[number]:
            frequency[words[number].casefold()] += count
    stop_words = {word for word, _ in frequency.most_common(STOP_WORDS)}
    is_stop = np.array([word.casefold() in stop_words for word in words], dtype=bool)
    return {"P": np.ones_like(is_word), "W": is_word, "S": is_word & ~is_stop}


def _weighted_overlaps(
    terms: np.ndarray, sentences: np.ndarray, pairs: int, train: int
) -> Iterator[tuple[str, str, np.ndarray]]:
    vocabulary, terms = np.unique(terms, return_inverse=True)
    size = max(1, len(vocabulary))
    # One cell for each term of each pair, holding the term's count on either side.
    cells, cell_of = np.unique(sentences // 2 * size + terms, return_inverse=True)
    pair, term = np.divmod(cells, size)
    counts = np.stack([np.bincount(cell_of[sentences % 2 == side], minlength=len(cells)) for side in (0, 1)])
    known = (counts > 0) & (pair < train)
    weights = _global_weights(np.broadcast_to(term, counts.shape)[known], counts[known], size, 2 * train)

    for (name, weight), local in itertools.product(weights.items(), "FN"):
        mass = (counts if local == "F" else counts > 0) * weight[term]
        a, b, shared = (np.bincount(pair, row, pairs) for row in (*mass, mass.min(axis=0)))
        for norm, length in (("A", (a + b) / 2), ("M", np.maximum(a, b))):
            # Rounded, so that no threshold falls between two values that differ by float error alone.
            yield norm, f"{name}.{local}", np.round(shared / np.maximum(length, 1e-12), 9)


def _global_weights(terms: np.ndarray, counts: np.ndarray, size: int, sentences: int) -> dict[str, np.ndarray]:
    """Weights by term, from one (term, count) entry for each training sentence that has the term."""
    share = counts / np.bincount(terms, counts, size)[terms]
    return {
        "I": np.log((1 + sentences) / (1 + np.bincount(terms, minlength=size))),
        "E": np.maximum(0, 1 + np.bincount(terms, share * np.log(share), size) / np.log(sentences)),
        "N": np.ones(size),
    }
