"""Diversity for a whole corpus, by round and by group. Texts are compared only with others that mean the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import comb
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from scoring.set_diversity import of_tokens, pairs_of
from scoring.tokens import tokenize

MOST_PAIRS, MOST_SLOW_PAIRS = 100_000, 2_000  # for one table, shared out among its sets
Distance = Callable[[str, str], float]
Row = dict[str, Any]


class Text(NamedTuple):
    text: str
    source: Hashable
    round: int | None = None
    group: str | None = None


class Breakdown(TypedDict):
    """Each row has `texts`, `vocabulary`, `ngram_distance`, `self_bleu`, and any further distances."""

    within: str  # group or source: the sets over which `overall` and `rounds` are means
    available: int  # texts; if `overall` has fewer, it is a sample
    sampled_pairs: bool
    overall: Row
    within_source: Row
    rounds: list[Row]
    groups: list[Row]


def breakdown(texts: Sequence[Text], available: int, slow: Mapping[str, Distance] | None = None) -> Breakdown:
    """`slow` are further distances, by name."""
    tables, within = _Tables(texts, slow or {}), "group" if any(t.group is not None for t in texts) else "source"
    by_source = tables.of({"": texts}, "source")[""]
    groups = tables.of(_by(texts, "group"), "group")
    return {
        "within": within,
        "available": available,
        "overall": tables.together(texts, groups.values()) if groups else by_source,
        "within_source": by_source,
        "rounds": [{"round": number, **row} for number, row in sorted(tables.of(_by(texts, "round"), within).items())],
        "groups": [{"group": name, **row} for name, row in sorted(groups.items())],
        "sampled_pairs": tables.sampled,
    }


def notes(found: Breakdown) -> list[str]:
    """What a reader of the figures must be told."""
    said = ["Vocabulary grows with the number of texts, so compare it only at equal sizes."]
    if (measured := found["overall"]["texts"]) < found["available"]:
        said.append(f"Diversity is from a sample of {measured:,} of {found['available']:,} paraphrases.")
    if found["sampled_pairs"]:
        said.append("Where a set has too many pairs, its distances are from a random sample of them.")
    return said


def labelled(found: Breakdown, most_groups: int) -> tuple[list[tuple[str, Row]], list[str]]:
    """The rows of one table with their labels, and its notes. Of many groups, the least diverse are shown."""
    groups, said = found["groups"], notes(found)
    if found["rounds"]:
        said.insert(0, f"A round's distances and self-BLEU are means within a {found['within']}.")
    said.insert(0, "A row's vocabulary is of all its texts together.")
    if len(groups) > most_groups:
        said.append(f"Of {len(groups):,} groups, the {most_groups} least diverse are listed.")
        groups = sorted(groups, key=lambda row: (row["ngram_distance"] is None, row["ngram_distance"]))[:most_groups]
    rows = [("All texts, compared within a source", found["within_source"])]
    rows += [("All texts, compared within a group", found["overall"])] if groups else []
    rows += [(f"Round {row['round']}", row) for row in found["rounds"]]
    return rows + [(f"Group {' '.join(row['group'].split()) or 'without a name'}", row) for row in groups], said


def _by(texts: Iterable[Text], field: str) -> dict[Any, list[Text]]:
    found = defaultdict(list)
    for text in texts:
        if (key := getattr(text, field)) is not None:
            found[key].append(text)
    return found


class _Tables:
    def __init__(self, texts: Sequence[Text], slow: Mapping[str, Distance]) -> None:
        self._tokens, self._slow = {each.text: tokenize(each.text) for each in texts}, slow
        self.sampled = False

    def of(self, rows: Mapping[Any, Sequence[Text]], within: str) -> dict[Any, Row]:
        sets = {key: [one for one in _by(texts, within).values() if len(one) > 1] for key, texts in rows.items()}
        count = sum(map(len, sets.values()))
        return {key: self.together(rows[key], [self._measure(one, count) for one in sets[key]]) for key in rows}

    def together(self, texts: Sequence[Text], sets: Iterable[Row]) -> Row:
        """Each set counts once, whatever its size."""
        sets = [one for one in sets if one["ngram_distance"] is not None]
        names = ("ngram_distance", "self_bleu", *self._slow)
        means = {name: round(fmean(one[name] for one in sets), 9) if sets else None for name in names}
        vocabulary = {token for each in texts for token in self._tokens[each.text]}
        return {"texts": len(texts), "vocabulary": len(vocabulary), **means}

    def _measure(self, members: Sequence[Text], sets: int) -> Row:
        texts = sorted(each.text for each in members)
        found = of_tokens([self._tokens[text] for text in texts], max(MOST_PAIRS // sets, 1))
        pairs = pairs_of(len(texts), max(MOST_SLOW_PAIRS // sets, 1)) if self._slow else []
        self.sampled |= found.sampled or 0 < len(pairs) < comb(len(texts), 2)
        slow = {name: fmean(apart(texts[a], texts[b]) for a, b in pairs) for name, apart in self._slow.items()}
        return {"ngram_distance": found.ngram_distance, "self_bleu": found.self_bleu, **slow}
