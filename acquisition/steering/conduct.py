"""How each worker works: speed, and signs of outside help. The signs are for a person to read, and decide nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from django.db.models import Exists, OuterRef

from acquisition.models import Campaign, Sentence, Study
from hits.models import Assignment, Worker
from hits.texts import entry, text

IN_LISTS, ON_OWN_PAGE = 50, 1000  # so many of a worker's latest tasks are read
FASTEST_TYPING = 10  # characters a second: about 120 words a minute
SIGNS = {
    "pasted": "Half or more of the text was pasted from outside the page",
    "fast": f"Its new words came at over {FASTEST_TYPING} characters a second",
    "left_tab": "The worker left the tab while writing",
    "repeated": "Another worker wrote the same text",
}


@dataclass
class Written:
    """A text that a worker wrote, with its keys of `SIGNS`."""

    assignment: int
    input: str
    text: str
    seconds: float
    signals: dict[str, int] | None
    signs: list[str]
    also_by: list[str] = field(default_factory=list)


@dataclass
class Conduct:
    """A worker's latest answers, summed up."""

    worker: Worker
    seconds: dict[str, float]  # the median, by kind of task
    written: list[Written]

    @property
    def accuracy(self) -> float | None:
        return 1 - self.worker.gold_missed / self.worker.gold_seen if self.worker.gold_seen else None

    @property
    def signs(self) -> dict[str, int]:
        return dict(Counter(sign for written in self.written for sign in written.signs))


def read(study: Study, workers: Sequence[Worker], latest: int = IN_LISTS) -> list[Conduct]:
    found = [_conduct(worker, latest) for worker in workers]
    _mark_repeats(study, found)
    return found


def _conduct(worker: Worker, latest: int) -> Conduct:
    """Without any text by someone who has withdrawn, as in the exports."""
    times, written = defaultdict(list), []
    tasks = Assignment.objects.filter(worker=worker, state=Assignment.State.SUBMITTED).order_by("-id")
    rewritten = Sentence.objects.filter(pk=OuterRef("hit__subject"), campaign=worker.pool_id)
    withdrawn = Exists(rewritten.filter(worker__withdrawn_at__isnull=False))
    for pk, kind, leased_at, ended_at, signals, shown, wrote, is_withheld in tasks.values_list(
        "id", "hit__kind", "leased_at", "ended_at", "signals", "hit__payload__input", "answer__text", withdrawn
    )[:latest]:
        assert ended_at is not None
        seconds = (ended_at - leased_at).total_seconds()
        times[kind].append(seconds)
        if wrote and not worker.withdrawn_at:
            shown, wrote = str(shown or ""), str(wrote)  # SQLite reads a text such as "12" as a number
            found = signs(shown, wrote, seconds, signals or {})
            written.append(Written(pk, "" if is_withheld else shown, wrote, seconds, signals, found))
    return Conduct(worker, {kind: median(values) for kind, values in times.items()}, written)


def signs(shown: str, wrote: str, seconds: float, signals: dict[str, int]) -> list[str]:
    """The signs in one answer. Pasting the input is normal, so only words that it lacks take time to type."""
    typable = FASTEST_TYPING * seconds
    found = {
        "pasted": entry.of(wrote, signals) == "pasted",
        "fast": len(wrote) > typable and sum(len(p.text) for p in text.pieces(wrote, shown) if p.differs) > typable,
        "left_tab": signals.get("tab_switches", 0) > 0,
    }
    return [sign for sign, seen in found.items() if seen]


def _mark_repeats(study: Study, found: Sequence[Conduct]) -> None:
    """In a campaign, texts with the same words and signs are the same; in a job, they must match exactly."""
    written = {item.assignment: item for conduct in found for item in conduct.written}
    matches: Iterable[tuple[str, str]]
    if isinstance(study, Campaign):
        keys = dict(study.sentences.filter(assignment__in=written).values_list("assignment", "key"))
        matches = study.sentences.filter(key__in=set(keys.values())).values_list("key", "worker__pseudonym")
    else:
        keys = {pk: item.text for pk, item in written.items()}
        answers = study.assignments.filter(state=Assignment.State.SUBMITTED, answer__text__in=list(keys.values()))
        matches = answers.values_list("answer__text", "worker__pseudonym")
    writers = defaultdict(set)
    for key, pseudonym in matches:
        writers[key].add(pseudonym)
    for conduct in found:
        for item in conduct.written:
            if others := writers[keys.get(item.assignment, "")] - {conduct.worker.pseudonym}:
                item.also_by = sorted(others)
                item.signs.append("repeated")
