"""Workers' reports of unfit texts. A report gives the task back unpaid, and several hold its topic for a researcher.

A browser's cookie is all that tells people apart, so holds are bounded: one person may be behind all of them.
"""

from django.db.models import F, Min, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from hits import changes, events
from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Report, Worker
from hits.trust import gold
from hits.work import board

PEOPLE = 3  # so many different people's reports hold a topic
SPARE = 5  # reports that a worker may make beyond the number of their answers
MOST_GOLD_DUE = 3  # hidden units that a worker may put off before further ones count as missed
State = Report.State
ITEM = Coalesce("assignment__hit__topic", -F("assignment__hit_id"))  # what a report is about: gold has no topic


def undecided(pool: Pool) -> QuerySet[Report]:
    """The first undecided report on each topic or gold unit, the held ones first."""
    grouped = pool.reports.filter(state__in=Report.UNDECIDED).values(item=ITEM).annotate(first=Min("id"))
    return Report.objects.filter(pk__in=grouped.values("first")).annotate(item=ITEM).order_by("state", "id")


def about(pool: Pool, hit: Hit) -> QuerySet[Report]:
    """The reports on this HIT's topic or, if it is gold, on itself."""
    reports = Report.objects.filter(pool=pool.pk)
    return (
        reports.filter(assignment__hit=hit) if hit.topic is None else reports.filter(assignment__hit__topic=hit.topic)
    )


@needs_lock
def record(pool: Pool, worker: Worker, task: Assignment, reason: str) -> None:
    """Call it before the lease is released."""
    if Report.objects.filter(pool=pool.pk, assignment__worker=worker).count() >= SPARE + worker.done:
        raise Refused(_("You have reported many sentences. Please answer a task before you report another."))
    task.loss = Assignment.Loss.REPORT
    reports = about(pool, task.hit)
    earlier = set(reports.values_list("state", flat=True))
    state = next((each for each in (State.RETIRED, State.HELD) if each in earlier), State.NEW)
    Report.objects.create(pool_id=pool.pk, assignment=task, reason=reason, state=state)
    if task.hit.topic is None or earlier - {State.NEW}:  # what a researcher has kept is not held again
        return
    counting = reports.exclude(assignment__worker__trust=Worker.Trust.UNTRUSTED)
    if counting.values("assignment__worker__person").distinct().count() >= PEOPLE and _may_hold_another(pool):
        reports.update(state=State.HELD)
        hold(pool, task.hit.topic)
        message = "Several workers reported a text, which is handed out no more until you keep or retire it."
        events.begin(pool.pk, events.Kind.REPORTED, message)


def most_held(topics: int) -> int:
    """A tenth of the topics. A small study may have three held, but never more than half, or one if that is more."""
    return max(1, topics // 10, min(3, topics // 2))


def _may_hold_another(pool: Pool) -> bool:
    held = Report.objects.filter(pool=pool.pk, state=State.HELD).values("assignment__hit__topic").distinct().count()
    topics = Hit.objects.filter(pool=pool.pk, topic__isnull=False).order_by("topic").values("topic").distinct()
    return held < most_held(topics[: 10 * (held + 1)].count())  # counting more could not change the answer


@needs_lock
def hold(pool: Pool, topic: int) -> None:
    """Tasks under way can be finished. Closed HITs are marked too: they may reopen, and later ones follow them."""
    Hit.objects.filter(pool=pool.pk, topic=topic).update(held=True, ticket=None)
    changes.review_harvest(pool.pk)


@needs_lock
def release(pool: Pool, topic: int) -> None:
    hits = Hit.objects.filter(pool=pool.pk, topic=topic, held=True)
    waiting = list(hits.filter(open=True, taken__lt=F("seats")).order_by("id"))
    hits.update(held=False)
    for hit in waiting:
        hit.held = False
        board.requeue(pool, hit)
    Hit.objects.bulk_update(waiting, ["ticket"])


@needs_lock
def misses_gold(worker: Worker, task: Assignment) -> bool:
    """Put other gold in the place of a unit that was reported, or skipped while such gold was due.

    Says whether this one counts as missed. Without that, the worker could pass over units until none was left.
    """
    unit, is_due = task.gold, worker.gold_seen < worker.gold_due
    if not (unit and unit.open and (is_due or task.loss == Assignment.Loss.REPORT)):
        return False
    if unit.pk == task.hit_id:
        worker.gold_due = max(worker.gold_due, worker.gold_seen) + 1
    else:  # a question beside the text that they left, which can be asked again
        worker.gold_due = max(worker.gold_due, worker.gold_seen + 1)
        gold.take_back(worker, unit)
    worker.save(update_fields=["gold_due"])
    has_a_fault = not KINDS[unit.kind].side(unit.expected)  # to object to such a unit is no mistake
    return unit.pk == task.hit_id and worker.gold_due - worker.gold_seen > MOST_GOLD_DUE and not has_a_fault
