"""Why a study cannot be anonymised or deleted yet. Each sentence has its remedy, and names nobody."""

from collections.abc import Iterator
from contextlib import suppress

from django.db.models import Sum

from acquisition.models import Study
from acquisition.phrases import count
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import remote_study
from hits.errors import Refused
from hits.models import Assignment, Payout, Restore
from hits.pay import money, outstanding, payouts
from hits.recruiting.prolific.client import ProlificError
from hits.recruiting.prolific.records import ACTIVE, PAUSED


def read_prolific(study: Study) -> None:
    """Learn what was paid or stopped there. If Prolific does not answer, what was last seen decides."""
    if (recruiter := ways_in.recruiter_of(study)) and recruiter.is_connected:
        with suppress(ProlificError, Refused):
            remote_study.review(study)


def to_anonymising(study: Study) -> list[str]:
    unfinished = [] if study.state == Study.State.FINISHED else ["It has not finished. Close it first."]
    return [*unfinished, *_open_on_prolific(study, ACTIVE), *_debts(study)]


def to_deleting(study: Study) -> list[str]:
    recruiter, open_places = ways_in.recruiter_of(study), list(_open_on_prolific(study, ACTIVE, PAUSED))
    if recruiter and recruiter.enabled and study.state in (Study.State.RUNNING, Study.State.PAUSED):
        open_places.append("It has open places for people from its platform. Close it first.")
    return [*open_places, *_debts(study)]


def _open_on_prolific(study: Study, *statuses: str) -> Iterator[str]:
    recruiter = ways_in.recruiter_of(study)
    if recruiter and recruiter.is_connected and recruiter.status in statuses:
        yield "It has open places on Prolific. Stop the study there, from its Prolific page."


def _debts(study: Study) -> Iterator[str]:
    if Restore.objects.filter(pool=study.pk).exists():
        yield "It came from a backup, so what it owes is not known. Confirm the restore."
    if study.open_sittings or study.assignments.filter(state=Assignment.State.LEASED).exists():
        yield "People are still at work, and will be owed for it. Wait until their time has run out."
    earned, rewards = (
        sittings.aggregate(total=Sum("reward", default=0))["total"]
        for sittings in (outstanding.rewards(study), payouts.rewards_due(study))
    )
    if to_approve := earned - rewards:
        yield (
            f"Rewards of {money.in_words(study, to_approve)} are not yet approved on Prolific. That has to wait until "
            "each person hands in their completion code there. The autopilot then approves them, or you can, among "
            "the submissions on the study's Prolific page. If someone's time runs out first, approve them on "
            "Prolific's own site."
        )
    if owed := rewards + sum(payouts.pay_due(study).values()):
        yield f"Workers are still owed {money.in_words(study, owed)}. Pay them from the Pay tab."
    if study.assignments.filter(owed__gt=0).exists():
        yield "Late answers are owed pay that the budget has no room for. Raise the budget, and pay them."
    if unsettled := study.payouts.exclude(state__in=[Payout.State.PAID, Payout.State.CANCELLED]).count():
        yield f"{count(unsettled, 'payout', 'is,are')} not yet marked as paid, so workers may still be owed money."
    if study.payouts.filter(check_at__isnull=False).exists():
        yield "Prolific has taken an order for bonuses that may yet fail. Retold checks it within an hour."
