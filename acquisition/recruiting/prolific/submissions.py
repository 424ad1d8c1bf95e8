"""Prolific's submissions, matched with the sittings here, and their approval. Call outside the pool's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from acquisition.models import Action, Study
from hits import states
from hits.db.locking import locked
from hits.models import Recruiter, Sitting, Worker
from hits.pay import payouts
from hits.recruiting import platforms, sittings
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import ProlificError
from hits.recruiting.prolific.records import APPROVED, AWAITING_REVIEW, SCREENED_OUT, TIMED_OUT


class Review(NamedTuple):
    submission: records.Submission
    sitting: Sitting | None

    @property
    def worker(self) -> Worker | None:
        """Not one who was erased: beside a submission, their pseudonym would say again who they are."""
        return self.sitting.worker if self.sitting and not self.sitting.worker.erased_at else None

    @property
    def _owed(self) -> bool:
        return bool(self.sitting and self.sitting.earned and not self.sitting.payout_id)

    @property
    def screened(self) -> bool:
        """Screened out here. Their own code pays them, and an approval would pay the full reward."""
        return bool(self.sitting and self.sitting.end == Sitting.End.SCREENED)

    @property
    def paid(self) -> bool:
        return self.submission.status in (APPROVED, SCREENED_OUT) or bool(self.sitting and self.sitting.approved)

    @property
    def open(self) -> bool:
        """Prolific may yet pay it."""
        return not self.paid and (self.submission.live or self.submission.status == AWAITING_REVIEW or self.late)

    @property
    def approvable(self) -> bool:
        """Even if a payout file lists the reward: approving is how Prolific pays it, and it does so once."""
        return (
            self.submission.status == AWAITING_REVIEW
            and bool(self.sitting and self.sitting.earned)
            and not self.screened
        )

    @property
    def late(self) -> bool:
        """They finished here, but their time on Prolific had run out."""
        return self.submission.status == TIMED_OUT and self._owed and not self.screened

    @property
    def undecided(self) -> bool:
        """It awaits review with no reward due here, as after declining. Prolific approves it after 21 days."""
        return self.submission.status == AWAITING_REVIEW and not self.approvable

    @property
    def uncounted(self) -> bool:
        """Prolific has paid a reward that no sitting here accounts for."""
        return self.submission.status == APPROVED and not (self.sitting and self.sitting.earned)

    @property
    def unpaid(self) -> bool:
        """The reward is earned here, but the submission has ended on Prolific without it."""
        return self.submission.forfeited and self._owed

    @property
    def given_up(self) -> bool:
        """It was returned or rejected, and its reward is still booked here."""
        # Whoever hands in the screen-out code after finishing here has chosen its amount in place of the reward.
        swapped = self.submission.status == SCREENED_OUT and self._owed and not self.screened
        return (swapped or (self.unpaid and not self.late)) and bool(self.sitting and self.sitting.reward)

    def promised_less(self, reward: int) -> bool:
        """Prolific pays a raised reward to earlier submissions too, and may take back a rejection."""
        sitting = self.sitting
        if not sitting or sitting.payout_id or sitting.duplicate or self.screened or not self.submission.holds_a_place:
            return False
        return sitting.reward < reward and (sitting.earned or sitting.reward > 0)


def read(study: Study, recruiter: Recruiter) -> list[Review]:
    found = account.client(recruiter).submissions(recruiter.study_id)
    reviews = matched(study, found)
    paid = [sitting for each, sitting in reviews if each.status == APPROVED and sitting]
    paid += [each.sitting for each in reviews if each.sitting and each.screened and each.paid]
    news = [sitting for sitting in paid if not (sitting.approved and sitting.earned)]
    raised = [review.sitting.pk for review in reviews if review.sitting and review.promised_less(recruiter.reward)]
    given_up = [review.sitting.pk for review in reviews if review.sitting and review.given_up]
    if raised or given_up:
        with locked(study.pk) as pool:
            for sitting in list(Sitting.objects.filter(pk__in=given_up)):
                payouts.forfeit(pool, sitting)
            for sitting in list(Sitting.objects.filter(pk__in=raised).order_by("id")):
                payouts.raise_reward(pool, sitting, recruiter.reward)
            states.review(pool)
    if news:
        _note_approved(recruiter, news)
    return matched(study, found) if news or raised or given_up else reviews


def matched(study: Study, found: Sequence[records.Submission]) -> list[Review]:
    # Of the sittings that share a submission, the one that holds the reward comes last.
    ours = {s.submission: s for s in study.sittings.select_related("worker").order_by("reward", "id")}
    return [Review(each, ours.get(each.id) or ours.get(platforms.trace(study.pk, each.id))) for each in found]


def _note_approved(recruiter: Recruiter, paid: Sequence[Sitting]) -> None:
    with locked(recruiter.pool_id) as pool:
        for stale in paid:
            sitting = Sitting.objects.select_related("worker").get(pk=stale.pk)
            if sitting.approver:
                detail = {"worker": sitting.worker.pseudonym}
                Action.objects.create(
                    pool_id=pool.pk, researcher=sitting.approver, verb="approve_on_prolific", detail=detail
                )
                Sitting.objects.filter(pk=sitting.pk).update(approver="")
            sittings.note_approved(pool, sitting, recruiter.reward)
        states.review(pool)


def free_again(recruiter: Recruiter, reviews: Sequence[Review]) -> int:
    """The places of a study that filled up, which have come back since. One that was stopped early has none."""
    filled = sum(each.handed_in for each, _ in reviews) >= recruiter.places
    free = recruiter.places - sum(each.holds_a_place for each, _ in reviews)
    return max(free, 0) if filled and recruiter.status == AWAITING_REVIEW else 0


def payable(remote: records.Study, reviews: Sequence[Review]) -> list[Review]:
    """Those who timed out come last, so that a refusal to take them holds nobody else up."""
    return [each for each in reviews if each.approvable] + [each for each in reviews if each.late and remote.late_code]


def pay(recruiter: Recruiter, remote: records.Study, review: Review, approver: str) -> None:
    """The approver is stored first. So if this dies or gets no answer, the next reading logs the approval."""
    assert review.sitting
    client, row = account.client(recruiter), Sitting.objects.filter(pk=review.sitting.pk, approved=False)
    row.update(approver=approver)
    try:
        if review.late:
            client.hand_in(review.submission.id, remote.late_code)
        client.approve(review.submission.id)
    except ProlificError as error:
        if error.status and error.status < 500:  # refused, so a later approval is someone else's
            row.update(approver="")
        raise
    _note_approved(recruiter, [review.sitting])
