"""Writers answer for their verdicts. See "Writers" in docs/method.md.

A writer's credit follows from the statuses of their latest texts, so it comes back when a rejection is undone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count, Q

from acquisition.models import WRITE, Campaign, Sentence
from hits.db import rows
from hits.db.locking import needs_lock
from hits.models import Assignment, Hit, Worker
from hits.work import board, writing

Status = Sentence.Status
REJECTED = (Status.UNGRAMMATICAL, Status.NOT_EQUIVALENT)
MOST_CREDIT = 3  # so a good past does not pay for a long run of junk
LATEST = 50
_ON_A_HARD_INPUT = 0.25  # not nothing, or three junk writers would excuse each other for ever
_SETTLED = (Status.ACCEPTED, Status.DUPLICATE, Status.WITHDRAWN, *REJECTED)


class Texts(NamedTuple):
    written: int = 0
    accepted: int = 0
    rejected: int = 0


def counts(workers: Iterable[Worker]) -> dict[int, Texts]:
    found = Sentence.objects.filter(worker__in=[worker.pk for worker in workers]).values_list("worker")
    accepted, rejected = Count("id", filter=Q(status=Status.ACCEPTED)), Count("id", filter=Q(status__in=REJECTED))
    by_worker = found.annotate(written=Count("id"), accepted=accepted, rejected=rejected)
    return defaultdict(Texts, {pk: Texts(*figures) for pk, *figures in by_worker})


def credit(steps: Iterable[float]) -> float:
    """From the oldest text on: 1 for an accepted one, and down to -1 for a rejected one."""
    total = 0.0
    for step in steps:
        total = min(total + step, MOST_CREDIT)
    return total


@needs_lock
def review(campaign: Campaign, before: dict[Sentence, str], plans: Iterable[board.Plan]) -> None:
    """After planning, given each planned text's old status. It moves unproven writers' texts up in `plans`."""
    changed = {text for text, status in before.items() if text.status != status}
    ruled = [text for text in changed if text.status in _SETTLED or before[text] in _SETTLED]
    failing = {(text.chain_id, text.parent_id) for text in ruled if text.status in REJECTED}
    # One more failure may show that an input is hard, which excuses those who failed on it before.
    ruled += [text for text in before if text.status in REJECTED and (text.chain_id, text.parent_id) in failing]
    touched = {*changed, *ruled, *(text for text in before if text.status == Status.PENDING)}
    workers = rows.among(Worker, "id", list({text.worker_id for text in touched if text.worker_id}))
    asked = {want.subject: want for plan in plans for want in plan.wanted if want.kind != WRITE}
    for worker in workers:
        old = worker.writing_credit, worker.waiting_texts
        news = [text.status for text in ruled if text.worker_id == worker.pk]
        if news and (worker.writing_credit < MOST_CREDIT or set(news) != {Status.ACCEPTED}):
            worker.writing_credit = _credit_of(campaign, worker)
        theirs = [text for text in touched if text.worker_id == worker.pk]
        waiting = set(worker.waiting_texts) - {text.assignment_id for text in theirs}
        for text in theirs if not writing.is_proven(worker) else ():
            if text.pk in asked:
                asked[text.pk].queue = Hit.Queue.CHECK_FIRST
                waiting.add(text.assignment_id)
        worker.waiting_texts = sorted(waiting)
        if old != (worker.writing_credit, worker.waiting_texts):
            rows.update(worker, "writing_credit", "waiting_texts")


def _credit_of(campaign: Campaign, worker: Worker) -> float:
    latest = Sentence.objects.filter(worker=worker).order_by("-id").values_list("id", "status", "key")[:LATEST]
    texts = list(latest)[::-1]
    junk = {key for _, status, key in texts if status in REJECTED}
    steps: dict[int, float] = {
        pk: 1 if status == Status.ACCEPTED else -1
        for pk, status, key in texts
        if status == Status.ACCEPTED or (key in junk and status != Status.WITHDRAWN)  # junk sent again is a duplicate
    }
    if credit(steps.values()) < -1:
        rejected = rows.among(Sentence, "id", [pk for pk, status, _ in texts if status in REJECTED])
        steps |= dict.fromkeys(_on_hard_inputs(rejected), -_ON_A_HARD_INPUT)
        steps |= dict.fromkeys(_by_one_judge(campaign, rejected), 0)
    return credit(steps.values())


def _on_hard_inputs(rejected: Sequence[Sentence]) -> Iterable[int]:
    """Those whose input nobody has rewritten well, although at least two other people tried."""
    for text in rejected:
        others = Sentence.objects.filter(chain=text.chain_id, round=text.round, parent=text.parent_id)
        tried = list(others.values_list("status", "worker"))
        failed = {worker for status, worker in tried if status in REJECTED} - {text.worker_id}
        if len(failed) >= 2 and all(status != Status.ACCEPTED for status, _ in tried):
            yield text.pk


def _by_one_judge(campaign: Campaign, rejected: Sequence[Sentence]) -> list[int]:
    """Where a single vote can reject: the texts that fell to the one judge who rejected most of them."""
    lone = [
        text
        for text in rejected
        if text.grammaticality_no + text.equivalence_no == 1
        and False not in (text.grammaticality_ruling, text.equivalence_ruling)
    ]
    votes = Assignment.objects.filter(
        hit__pool=campaign.pk,
        hit__topic__in={text.chain_id for text in lone},
        hit__kind__in=[kind for kind in campaign.kinds if kind != WRITE],
        hit__subject__in=[text.pk for text in lone],
        counted=True,
    )
    found = votes.order_by("id").values_list("hit__subject", "worker", "answer")
    judges = {text: judge for text, judge, vote in found if vote and not vote["answer"]}
    harshest = [judge for judge, _ in Counter(judges.values()).most_common(1)]
    return [text for text, judge in judges.items() if judge in harshest]
