"""What a study still owes, and what is left for its researcher to do about it."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import F, QuerySet, Sum
from django.template.defaultfilters import pluralize
from django.utils import timezone

from hits.models import Bill, Payout, Pool, Recruiter, Sitting, Worker
from hits.pay import autopilot_permission, money

REVIEW_PERIOD = timedelta(days=21)  # after which Prolific approves a submission by itself


def pay(pool: Pool) -> dict[int, int]:
    """By worker, the piece rates and bonuses that no payout holds. An erased person's fraction of a cent is dropped."""
    workers = Worker.objects.filter(pool=pool.pk).annotate(due=F("earned") + F("bonus") - F("paid_out")).exclude(due=0)
    return dict(workers.exclude(erased_at__isnull=False, due__range=(0, money.CENT - 1)).values_list("id", "due"))


def rewards(pool: Pool) -> QuerySet[Sitting]:
    return Sitting.objects.filter(pool=pool.pk, reward__gt=0, approved=False, payout=None).exclude(end="")


def to_do(pool: Pool) -> Iterator[str]:
    """Sentences for a study that has finished. They may go out by mail, so they name nobody."""
    recruiter = Recruiter.objects.filter(pool=pool.pk).first()
    pilot = autopilot_permission.in_force().filter(recruiter__pool=pool.pk).first()
    connected = bool(recruiter and recruiter.is_connected)
    if (due := sum(pay(pool).values()) // money.CENT * money.CENT) > 0:
        how = "Pay them through Prolific, or make a payout file." if connected else "Make a payout file."
        if pilot and pilot.bonuses and not pilot.stuck and pilot.due_at:
            how = "The autopilot pays those of Prolific's people, within its cap."
        yield f"{_amount(pool, due)} in piece rates and bonuses is still due. {how}"
    if earned := rewards(pool).aggregate(total=Sum("reward", default=0))["total"]:
        how = "Pay them on the platform, and record that with a payout file."
        if connected:
            how = "The autopilot approves them once they are handed in." if pilot else "Approve the submissions."
        yield f"{_amount(pool, earned)} in rewards is still due. {how}"
    if files := Payout.objects.filter(pool=pool.pk, state=Payout.State.READY).count():
        yield f"{files} payout {pluralize(files, 'file is,files are')} not yet marked as paid."
    is_recent = not pool.anonymised_at and (not pool.finished_at or timezone.now() - pool.finished_at < REVIEW_PERIOD)
    if recruiter and connected:
        yield from _on_prolific(pool, recruiter, piloted=bool(pilot))
    elif recruiter and recruiter.platform == Recruiter.Platform.PROLIFIC and is_recent:
        yield (
            "Stop the study on Prolific and review its submissions there: after 21 days it pays all that are not "
            "reviewed, also those of people who declined consent."
        )


def _on_prolific(pool: Pool, recruiter: Recruiter, *, piloted: bool) -> Iterator[str]:
    bill = Bill.objects.filter(pool=pool.pk).first() or Bill()
    if count := bill.undecided:
        yield (
            f"{count} submission{pluralize(count)} earned no reward here, as after declining consent. Prolific pays "
            f"{pluralize(count, 'it,them')} after 21 days, unless you settle {pluralize(count, 'it,them')} there."
        )
    if count := bill.timed_out:
        yield f"{count} {pluralize(count, 'person,people')} finished but timed out. Approve them on Prolific's site."
    if not piloted and recruiter.status in ("ACTIVE", "PAUSED"):
        yield "Stop the study on Prolific, which gives back the money for places that were not taken."


def _amount(pool: Pool, micros: int) -> str:
    return f"{money.to_text(micros)} {pool.currency}"
