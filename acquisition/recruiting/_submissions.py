"""Prolific's submissions, matched with the sittings here, and their approval. Call outside the pool's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from acquisition.models import Study
from hits import payouts, platforms, sittings, states
from hits.locking import locked
from hits.models import Recruiter, Sitting
from hits.prolific import account, records

AWAITING_REVIEW, TIMED_OUT = "AWAITING REVIEW", "TIMED-OUT"


class Review(NamedTuple):
    submission: records.Submission
    sitting: Sitting | None

    @property
    def _owed(self) -> bool:
        return bool(self.sitting and self.sitting.earned and not self.sitting.payout_id)

    @property
    def approvable(self) -> bool:
        return self.submission.status == AWAITING_REVIEW and self._owed

    @property
    def late(self) -> bool:
        """They finished here, but their time on Prolific had run out."""
        return self.submission.status == TIMED_OUT and self._owed

    @property
    def undecided(self) -> bool:
        """It awaits review with no reward due here, as after declining. Prolific approves it after 21 days."""
        return self.submission.status == AWAITING_REVIEW and not self._owed

    @property
    def uncounted(self) -> bool:
        """Prolific has paid a reward that no sitting here accounts for."""
        return self.submission.status == "APPROVED" and not (self.sitting and self.sitting.earned)

    @property
    def unpaid(self) -> bool:
        """The reward is earned here, but the submission has ended on Prolific without it."""
        return self.submission.forfeited and self._owed

    def _promised_less(self, reward: int) -> bool:
        """Prolific pays a raised reward to earlier submissions too."""
        sitting = self.sitting
        return bool(sitting and 0 < sitting.reward < reward and not sitting.payout_id and self.submission.holds_a_place)


def read(study: Study, recruiter: Recruiter) -> list[Review]:
    found = account.client(recruiter).submissions(recruiter.study_id)
    reviews = _matched(study, found)
    paid = [sitting for each, sitting in reviews if each.status == "APPROVED" and sitting]
    news = [sitting for sitting in paid if not (sitting.approved and sitting.earned)]
    raised = [review.sitting.pk for review in reviews if review.sitting and review._promised_less(recruiter.reward)]
    if raised:
        with locked(study.pk) as pool:
            for sitting in list(Sitting.objects.filter(pk__in=raised).order_by("id")):
                payouts._raise_reward(pool, sitting, recruiter.reward)
            states.review(pool)
    if news:
        _note_approved(recruiter, news)
    return _matched(study, found) if news or raised else reviews


def _matched(study: Study, found: Sequence[records.Submission]) -> list[Review]:
    # Of the sittings that share a submission, the one that holds the reward comes last.
    ours = {s.submission: s for s in study.sittings.select_related("worker").order_by("reward", "id")}
    return [Review(each, ours.get(each.id) or ours.get(platforms._trace(study.pk, each.id))) for each in found]


def _note_approved(recruiter: Recruiter, paid: Sequence[Sitting]) -> None:
    with locked(recruiter.pool_id) as pool:
        for sitting in paid:
            sittings.note_approved(pool, Sitting.objects.get(pk=sitting.pk), recruiter.reward)
        states.review(pool)


def free_again(recruiter: Recruiter, reviews: Sequence[Review]) -> int:
    """The places of a study that filled up, which have come back since. One that was stopped early has none."""
    filled = sum(each._handed_in for each, _ in reviews) >= recruiter.places
    free = recruiter.places - sum(each.holds_a_place for each, _ in reviews)
    return max(free, 0) if filled and recruiter.status == AWAITING_REVIEW else 0


def payable(remote: records.Study, reviews: Sequence[Review]) -> list[Review]:
    """Those who timed out come last, so that a refusal to take them holds nobody else up."""
    return [each for each in reviews if each.approvable] + [each for each in reviews if each.late and remote.late_code]


def pay(recruiter: Recruiter, remote: records.Study, review: Review) -> Sitting:
    assert review.sitting
    client = account.client(recruiter)
    if review.late:
        client.hand_in(review.submission.id, remote.late_code)
    client.approve(review.submission.id)
    _note_approved(recruiter, [review.sitting])
    return review.sitting
