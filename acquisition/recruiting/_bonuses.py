"""Paying piece rates and bonuses through Prolific. Calls to its API stay outside the pool's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting import prolific
from acquisition.recruiting._submissions import Review
from hits import money, payouts
from hits.errors import Refused
from hits.locking import locked
from hits.models import Payment, Payout
from hits.prolific import account
from hits.prolific.client import MAX_BONUSES, OutcomeUnknown, ProlificError


class Bonuses(NamedTuple):
    pay: dict[int, int]  # by worker
    cents: dict[str, int]  # the same, by participant

    @property
    def total(self) -> int:
        return sum(self.pay.values())


def bonuses_due(study: Study, participants: set[str]) -> Bonuses:
    """The next batch of piece rates and bonuses for these participants."""
    due, batch = payouts.pay_due(study), Bonuses({}, {})
    workers = study.workers.filter(way="platform").order_by("id").values_list("id", "platform_id")
    for pk, participant in workers:
        if pk in due and participant in participants and len(batch.pay) < MAX_BONUSES:
            batch.pay[pk] = due[pk]
            batch.cents[participant] = batch.cents.get(participant, 0) + due[pk] // money.CENT
    return batch


def participants(reviews: Sequence[Review]) -> set[str]:
    return {review.submission.participant for review in reviews}


def pay_bonuses(study: Study, confirmed_total: int, user: User | None) -> Payout:
    """Prolific pays again if asked again, so the attempt is committed first and never repeated."""
    recruiter = prolific.recruiter_of(study)
    client, people = account.client(recruiter), participants(prolific.submissions(study))
    changed = Refused("What is due has changed since you saw it, so nothing was sent. Look at it again.")
    bonuses = bonuses_due(study, people)
    if not bonuses.pay or bonuses.total != confirmed_total:
        raise changed
    batch = client.prepare_bonuses(recruiter.study_id, bonuses.cents)
    with locked(study.pk) as pool:
        if bonuses_due(study, people) != bonuses:  # such as by a second click
            raise changed
        payout = payouts.set_aside(pool, bonuses.pay, batch_id=batch.id)
        access.log(pool, user, "pay_prolific_bonuses", payout=payout.pk, total=money.to_text(payout.total))
    outcome = Payout.State.UNKNOWN
    try:
        client.pay_bonuses(batch.id)
        outcome = Payout.State.PAID
    except ProlificError as error:
        if not isinstance(error, OutcomeUnknown):
            outcome = Payout.State.CANCELLED
        raise
    finally:
        with locked(study.pk):
            payouts.conclude(payout, outcome)
    return payout


def bonuses_received(study: Study, payout: Payout, most: int = 10) -> list[tuple[Payment, list[int]]]:
    """Some lines of a payout, each with every bonus that Prolific has paid to that person in this study."""
    client = account.client(prolific.recruiter_of(study))
    known = [review.submission for review in prolific.submissions(study)]
    found = []
    for payment in payout.payments.select_related("worker").order_by("id")[:most]:
        theirs = [client.submission(s.id) for s in known if s.participant == payment.worker.platform_id]
        found.append((payment, [int(cents * money.CENT) for each in theirs for cents in each.bonus_cents]))
    return found
