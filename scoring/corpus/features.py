"""The features of Gohsen et al.'s task classifier (2024, section 5.3). Needs the extra `analysis`."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scoring import tokenize
from scoring.corpus.profile import Features, ProfileError
from scoring.corpus.survey import rouge_scorer
from scoring.metrics import bleu_divergence

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
TAGGER = "en_core_web_sm"


def extract(pairs: Sequence[tuple[str, str]]) -> list[Features]:
    tagger, embedder = models()
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, embedder.encode(texts, normalize_embeddings=True), strict=True))
    tags = {
        text: [token.tag_ for token in parsed if not token.is_space]
        for text, parsed in zip(texts, tagger.pipe(texts), strict=True)
    }
    rouge = rouge_scorer("rouge1")
    return [
        Features(
            measures=(
                min(len(a), len(b)) / max(len(a), len(b), 1),
                rouge.score(a, b)["rouge1"].fmeasure,
                1 - bleu_divergence(tokenize(a), tokenize(b)),
                float(vectors[a] @ vectors[b]),
            ),
            ngrams=tag_ngrams(tags[a], tags[b]),
        )
        for a, b in pairs
    ]


def tag_ngrams(source: list[str], paraphrase: list[str]) -> dict[str, float]:
    """Each n-gram's frequency on either side, and its change, which a tree cannot work out from the two."""
    before, after = _frequencies(source), _frequencies(paraphrase)
    change = {gram: after.get(gram, 0) - before.get(gram, 0) for gram in before | after}
    views = {"source": before, "paraphrase": after, "change": change}
    return {f"{view} {gram}": value for view, grams in views.items() for gram, value in grams.items() if value}


def _frequencies(tags: list[str]) -> dict[str, float]:
    """Each n-gram's share of the text's n-grams of that order, for n from 1 to 4."""
    counts = Counter(tuple(tags[i : i + n]) for n in range(1, 5) for i in range(len(tags) - n + 1))
    return {" ".join(gram): count / (len(tags) - len(gram) + 1) for gram, count in counts.items()}


@functools.cache
def models() -> tuple[Any, Any]:
    try:
        import spacy
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ProfileError(f'{error.name} is missing. In the checkout, run: pip install ".[analysis]"') from error
    try:
        tagger = spacy.load(TAGGER, exclude=["parser", "ner", "lemmatizer", "senter"])
    except OSError as error:
        raise ProfileError(f"spaCy's English model is missing. Run: python -m spacy download {TAGGER}") from error
    try:
        return tagger, SentenceTransformer(EMBEDDER)
    except OSError as error:
        raise ProfileError(f"The model {EMBEDDER} could not be loaded: {error}") from error
