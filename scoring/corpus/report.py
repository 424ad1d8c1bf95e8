"""The report on one corpus, as plain data."""

from collections.abc import Callable, Iterable, Sized
from pathlib import Path
from typing import Any

from scoring import SIGNATURES, tokenize
from scoring.corpus.baseline import Labelled, overlap_baseline
from scoring.corpus.census import MAX_CHARACTERS, MAX_TOKENS, Census, TextPair
from scoring.corpus.features import extract
from scoring.corpus.profile import Profile, ProfileError
from scoring.corpus.survey import METRICS, SurveyScorer
from scoring.corpus.tally import Tally
from scoring.corpus.words import primary

_MIN_PER_LABEL = 5
_PROFILE_SAMPLE = 1_000


def describe(
    pairs: Iterable[TextPair],
    *,
    test: Iterable[TextPair] | None = None,
    language: str = "en",
    profile: Path | None = None,
    progress: Callable[[float], object] | None = None,
    watch: Callable[[TextPair], object] = lambda pair: None,
) -> dict[str, Any]:
    """Report on `pairs` and `test` together; only the baseline tells them apart.

    With `progress`, an iterable that has no length is read twice. An iterator is read once, and reports no
    progress until it ends. `watch` is given each pair once.
    """
    parts = [pairs] if test is None else [pairs, test]
    total = sum(map(_count, parts)) if progress else 0
    advance = progress or (lambda done: None)
    # Rough shares of the time: a sampled pair costs about as much as ten that are only counted.
    counted = 0.85 * total / (total + 10 * min(total, 2_000)) if total else 0.0

    census = Census(has_test_split=test is not None)
    for number, part in enumerate(parts):
        for pair in part:
            census.add(pair, in_test=number == 1)
            watch(pair)
            if total and census.pairs % 1_000 == 0:
                advance(counted * min(1, census.pairs / total))

    report = {"language": language, **census.summary(), "signatures": dict(SIGNATURES)}
    notes: list[str] = []
    if census.too_long:
        notes.append(
            f"Pairs with a text of over {MAX_TOKENS} words or {MAX_CHARACTERS:,} characters "
            f"({census.too_long:,}) are left out of ROUGE, TER, METEOR, the baseline and the task profile."
        )
    scorer = SurveyScorer(language)
    report["signatures"] |= scorer.signatures
    report["metrics"] |= _survey(census, scorer, notes, lambda done: advance(counted + (0.85 - counted) * done))
    report["baseline"] = _baseline(census, language, test is not None, notes)
    advance(0.9)
    report["task_profile"] = profile and _task_profile(census, language, profile, notes)
    advance(1.0)
    return {**report, "notes": notes}


def _count(pairs: Iterable[TextPair]) -> int:
    if isinstance(pairs, Sized):
        return len(pairs)
    return 0 if hasattr(pairs, "__next__") else sum(1 for _ in pairs)


def _survey(
    census: Census, scorer: SurveyScorer, notes: list[str], advance: Callable[[float], object]
) -> dict[str, Any]:
    # The budget covers a full sample of 40-word texts; longer texts give a smaller one.
    sample = census.sample.draw(lambda pair: max(len(tokenize(text)) for text in pair) ** 2, 3_200_000)
    tallies = {name: Tally(top=2, bins=20) if name == "ter" else Tally() for name in METRICS}
    for done, pair in enumerate(sample):
        if done % 100 == 0:
            advance(done / len(sample))
        for name, value in scorer.score(*pair).items():
            tallies[name].add(value)
    if len(sample) < census.sample.seen:
        notes.append(f"ROUGE, TER and METEOR are from a random sample of {len(sample):,} pairs.")
    if sample and scorer.lacks_wordnet:
        notes.append(
            "METEOR matched words and Porter stems, but no synonyms, because WordNet was not found. "
            "Install the wordnet-base package, or set WNSEARCHDIR to WordNet's dict folder."
        )
    return {name: tally.summary() for name, tally in tallies.items()}


def _characters(pair: Labelled) -> int:
    return len(pair[0]) + len(pair[1])


def _baseline(census: Census, language: str, given: bool, notes: list[str]) -> dict[str, Any] | None:
    train, test = census.train.draw(_characters, 5_000_000), census.test.draw(_characters, 2_500_000)
    if not train and not test:
        return None
    positive = sum(label for _, _, label in train)
    if min(positive, len(train) - positive) < _MIN_PER_LABEL or len({label for _, _, label in test}) < 2:
        notes.append(
            f"There is no overlap baseline: it needs {_MIN_PER_LABEL} training pairs of each label "
            "and a test pair of each."
        )
        return None
    if not given:
        notes.append("With no test file, the baseline is tested on the pairs of about 30% of the sources.")
    if len(train) + len(test) < census.train.seen + census.test.seen:
        notes.append(f"The baseline uses a random sample of {len(train):,} training and {len(test):,} test pairs.")
    return {"split": "given" if given else "by source", **overlap_baseline(train, test, language)}


def _task_profile(census: Census, language: str, path: Path, notes: list[str]) -> dict[str, Any] | None:
    if primary(language) != "en":
        notes.append("There is no task profile: its models are for English.")
        return None
    sample = census.sample.draw(lambda pair: 1, _PROFILE_SAMPLE)
    if not sample:
        return None
    try:
        profile = Profile.load(path)
        predicted = profile.predict(extract(sample))
    except ProfileError as error:
        notes.append(f"There is no task profile. {error}")
        return None
    if len(sample) < census.sample.seen:
        notes.append(f"The task profile is from a random sample of {len(sample):,} pairs.")
    return {
        "pairs": len(sample),
        "shares": {task: predicted.count(task) / len(sample) for task in profile.tasks},
    }
