"""How a rating job's pairs spread over phenomena, ratings and word overlap."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from django.db.models import Count, QuerySet

from acquisition.models import JobPair
from hits.kinds.phenomena import OVERLAP_BANDS, PHENOMENA, RATING_BANDS
from scoring.corpus.overlap import word_overlap

FACETS: dict[str, Mapping[str, Any]] = {
    "phenomenon": {name: phenomenon.label for name, phenomenon in PHENOMENA.items()},
    "rating_band": RATING_BANDS,
    "overlap_band": OVERLAP_BANDS,
}


def most_named(names: Iterable[str | None]) -> str | None:
    """The most frequent name, and the earliest among equals."""
    return next((name for name, _ in Counter(filter(None, names)).most_common(1)), None)


def overlap_band(source: str, paraphrase: str) -> str:
    return list(OVERLAP_BANDS)[min(2, int(3 * word_overlap(source, paraphrase)))]


def place(pair: JobPair, ratings: list[dict[str, Any]], writers: list[dict[str, Any]]) -> None:
    """Set what the pair covers. Until it has ratings, its writer's own labels are used."""
    pair.phenomenon = most_named(answer.get("phenomenon") for answer in [*ratings, *writers]) or ""
    scores = [answer["score"] for answer in ratings or writers if "score" in answer]
    pair.rating_band = list(RATING_BANDS)[(fmean(scores) >= 3.5) + (fmean(scores) >= 6.5)] if scores else ""
    pair.overlap_band = overlap_band(pair.source, pair.paraphrase)


def count(pairs: QuerySet[JobPair]) -> dict[str, dict[str, int]]:
    """For each facet, the number of these pairs with each of its values."""
    counts = {facet: dict.fromkeys(values, 0) for facet, values in FACETS.items()}
    for *values, number in pairs.values_list(*FACETS).annotate(Count("id")):
        for facet, value in zip(FACETS, values, strict=True):
            if value:
                counts[facet][value] += number
    return counts
