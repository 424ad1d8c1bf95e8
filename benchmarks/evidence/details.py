"""What the guard on details does to the pick among ASSET's ten crowd rewrites of each sentence."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, cast

import scoring
from benchmarks.evidence import asset_rewrites, data_folder, print_table
from scoring.details import lacks_details
from scoring.intervals import Interval, mean_interval


class Rewrite(NamedTuple):
    text: str
    pinc: float
    length: float
    by_rule: bool
    plainly_lacks: bool


def plainly_lacks(source: str, rewrite: str) -> bool:
    """A yardstick that shares no code with the rule: a word with a digit, or a later one with a capital, is gone.

    It is stricter, as it does not take "two" for "2", nor "oslo" for "Oslo".
    """
    words, kept = re.findall(r"\w+", source), set(re.findall(r"\w+", rewrite))
    details = [word for n, word in enumerate(words) if re.search(r"\d", word) or (n and word[0].isupper())]
    return any(word not in kept for word in details)


def measured(source: str, texts: Sequence[str]) -> list[Rewrite]:
    return [
        Rewrite(
            text,
            scoring.divergence(source, text).pinc,
            len(scoring.tokenize(text)) / len(scoring.tokenize(source)),
            lacks_details(source, text, "en"),
            plainly_lacks(source, text),
        )
        for text in texts
        if scoring.identity_key(text) != scoring.identity_key(source)
    ]


def pick(rewrites: Sequence[Rewrite], *, guard: bool) -> Rewrite:
    return min(rewrites, key=lambda each: (guard and each.by_rule, -each.pinc, each.text))


def _row(name: str, sets: Sequence[Sequence[Rewrite]], guard: bool) -> list[str]:
    picks = [pick(each, guard=guard) for each in sets]
    avoidable = [one for one, among in zip(picks, sets, strict=True) if not all(r.plainly_lacks for r in among)]
    shares = (f"{100 * fmean(one.plainly_lacks for one in group):.1f} of {len(group)}" for group in (picks, avoidable))
    return [name, *shares, f"{fmean(p.pinc for p in picks):.3f}", f"{100 * fmean(p.length for p in picks):.0f}"]


def main() -> None:
    sets = [measured(*each) for each in asset_rewrites(data_folder())]
    header = ["Pick", "Lack a number or a name, %", "Where another has them all, %", "PINC", "Length kept, %"]
    print_table(header, [_row("Highest PINC", sets, False), _row("With guard_details", sets, True)])
    lost = cast(Interval, mean_interval(pick(s, guard=False).pinc - pick(s, guard=True).pinc for s in sets))
    print(f"\nThe guard costs {lost[0]:.3f} of PINC (95% interval {lost[1]:.3f} to {lost[2]:.3f}).")


if __name__ == "__main__":
    main()
