"""What the card and the methods paragraph say of context, values, taboo words, groups and diversity."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Count, Q

from acquisition.campaigns import machine_chains
from acquisition.downloads import Row
from acquisition.models import MEANING, WRITE, Campaign, Sentence
from acquisition.phrases import count, have, listed
from hits.models import Assignment, Hit

# By the key of a task's payload. Each is a list, which may be empty.
_SHOWN = {
    "context": "In {some} of {all}, the writer also saw {columns}.",
    "keep": "In {some} of {all}, the writer had to keep the source's {values}, which do not count towards divergence.",
    "taboo": "In {some} of {all}, the most used content words so far were barred (Larson et al. 2020).",
    "pair_context": "For {some} of {all}, the judge saw the same columns as writers.",
    "judge_context": "For {some} of {all}, the judge saw columns of the source's row that writers' pages left out.",
}


def shown(campaign: Campaign) -> list[str]:
    """Counted from the tasks that were done."""
    if not campaign.is_specialised:
        return []
    done = campaign.assignments.filter(state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK)
    done, said = machine_chains.on_peoples_texts(campaign, done), []
    values = ["slot values"] * (campaign.slots != Campaign.Slots.NONE) + ["numbers"] * campaign.keep_numbers
    named = {"columns": _columns(campaign), "values": listed(values) or "marked values"}
    for kind, noun, keys in (
        (WRITE, "writing task", ("context", "keep", "taboo")),
        (MEANING, "vote", ("pair_context", "judge_context")),
    ):
        having = {key: Count("id", filter=Q(**{f"hit__payload__{key}__0__isnull": False})) for key in keys}
        found = done.filter(hit__kind=kind if kind == WRITE else campaign.task_for(kind)).aggregate(
            all=Count("id"), **having
        )
        total = count(found["all"], noun) + (" on equivalence" if kind == MEANING else "")
        if kind == MEANING and campaign.checks_together:
            total = count(found["all"], "check")
        said += [_SHOWN[key].format(some=f"{found[key]:,}", all=total, **named) for key in keys if found[key]]
    return said


def _columns(campaign: Campaign) -> str:
    """Those that writers see. They are named only if the names can stand in a sentence, in LaTeX too."""
    names = [name for name in campaign.context_columns if name not in campaign.judge_columns]
    if not names or not all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_ ]*", name) for name in names):
        return "chosen columns of the source's row"
    return f"the source's {listed([f'“{name}”' for name in names])} column{'s' * (len(names) > 1)}"


@dataclass
class Spread:
    """The splits in which each group has an accepted paraphrase, filled in as the rows are written."""

    column: str  # the group's, in those rows
    splits: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def watching(self, rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            if row["status"] == Sentence.Status.ACCEPTED:
                self.splits[row[self.column]].add(row["split"])
            yield row

    def sentence(self) -> str:
        whole = sum(len(splits) == 3 for splits in self.splits.values())
        return (
            "Each group's sources were assigned to train, dev and test at random, apart from the other groups'. "
            f"Of {count(len(self.splits), 'group')} with an accepted paraphrase, "
            f"{whole:,} {have(whole)} one in every split."
        )
