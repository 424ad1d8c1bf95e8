"""Running a study on Prolific. Calls to its API stay outside the pool's lock, and may raise `ProlificError`."""

import math
from collections.abc import Sequence
from decimal import ROUND_UP, Decimal
from typing import Any, NamedTuple

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting import ways_in
from acquisition.studies import lifecycle
from hits import money, payouts, platforms, sittings, states
from hits.errors import Refused
from hits.locking import locked, locked_again
from hits.models import Payment, Payout, Recruiter, Sitting
from hits.prolific import account, records
from hits.prolific.client import MAX_BONUSES, Draft, OutcomeUnknown, ProlificError

UNPUBLISHED, AWAITING_REVIEW = "UNPUBLISHED", "AWAITING REVIEW"
_PARAMETERS = ("id_parameter", "submission_parameter", "study_parameter")


def recruiter_of(study: Study, *, with_study: bool = True) -> Recruiter:
    recruiter = ways_in.recruiter_of(study)
    if recruiter is None or recruiter.platform != Recruiter.Platform.PROLIFIC:
        raise Refused("Set up Prolific as the platform first, on the Recruiting tab.")
    if with_study and not recruiter.study_id:
        raise Refused("There is no study on Prolific yet. Create a draft, or enter the id of one in the settings.")
    return recruiter


def _save(recruiter: Recruiter, **values: Any) -> None:
    Recruiter.objects.filter(pk=recruiter.pk).update(**values)
    vars(recruiter).update(values)


def _note(recruiter: Recruiter, remote: records.Study) -> None:
    _save(recruiter, study_id=remote.id, status=remote.status, places=remote.places)


def set_token(study: Study, token: str, user: User | None) -> records.Account:
    """Store a token, if Prolific accepts it."""
    recruiter = recruiter_of(study, with_study=False)
    owner = account.connect(token).check_token()
    if owner.currency not in ("", study.currency):
        raise Refused(f"That account pays in {owner.currency}, but this study's currency is {study.currency}.")
    _save(recruiter, sealed_token=account.seal(token))
    access.log(study, user, "set_prolific_token")
    return owner


def forget_token(study: Study, user: User | None) -> None:
    _save(recruiter_of(study, with_study=False), sealed_token="")
    access.log(study, user, "forget_prolific_token")


def price(recruiter: Recruiter, places: int) -> int:
    """What Prolific would charge, with its fee and VAT."""
    return math.ceil(account.client(recruiter).price(recruiter.reward // money.CENT, places)) * money.CENT


def create_draft(study: Study, user: User | None, **details: Any) -> None:
    """`details` are the description, places, minutes, countries, languages and project of a `Draft`."""
    recruiter = recruiter_of(study, with_study=False)
    preset = platforms.preset(recruiter.platform)
    if recruiter.study_id:
        raise Refused("There is a study on Prolific already.")
    if not (recruiter.reward and recruiter.code):
        raise Refused("Prolific needs a reward and a completion code. Enter them in the platform's settings.")
    if any(getattr(recruiter, name) != preset[name] for name in _PARAMETERS):
        raise Refused("Set the parameters back to PROLIFIC_PID, SESSION_ID and STUDY_ID in the platform's settings.")
    draft = Draft(
        name=study.name,
        url=recruiter.url,
        reward_cents=recruiter.reward // money.CENT,
        completion_code=recruiter.code,
        no_consent_code=recruiter.decline_code,
        **details,
    )
    _note(recruiter, account.client(recruiter).create_draft(draft))
    access.log(study, user, "create_prolific_draft", places=draft.places)


def discard_draft(study: Study, user: User | None) -> None:
    """Forget a study that was never published, so that its settings can change."""
    recruiter = refresh(study)
    if recruiter.status != UNPUBLISHED:
        raise Refused("The study has been published. Pause it instead.")
    _save(recruiter, study_id="", status="", places=0)
    access.log(study, user, "discard_prolific_draft")


def refresh(study: Study) -> Recruiter:
    """The recruiter, with the status and places that its study has on Prolific now."""
    recruiter = recruiter_of(study)
    remote = account.client(recruiter).study(recruiter.study_id)
    _note(recruiter, remote)
    if remote.reward_cents * money.CENT != recruiter.reward:  # changed on Prolific, which is what people are paid
        with locked_again(study) as study:
            _save(recruiter, reward=remote.reward_cents * money.CENT)
            lifecycle.reprice(study)
    return recruiter


def _require_room(study: Study, recruiter: Recruiter, places: int) -> None:
    """Prolific must not send people who would be turned away."""
    with locked_again(study) as study:
        lifecycle.reprice(study)
        if study.state != Study.State.RUNNING or not recruiter.enabled:
            raise Refused("People would find no work. Launch or resume first, and let new people in.")
        unfilled = places - study.sittings.filter(reward__gt=0).count()
        affordable = ways_in.affordable_places(study, recruiter)
        if affordable is not None and unfilled > affordable:
            raise Refused(f"The budget pays for {affordable} more sittings, not {unfilled}. Raise it first.")


def missing_fee(study: Study, rewards: int, charge: int) -> Decimal | None:
    """The platform fee that would cover Prolific's charge for these rewards, if the study's own does not."""
    if not rewards or charge - money.with_fee(study, rewards) < money.CENT:  # the charge is rounded up
        return None
    return (Decimal(charge) / rewards - 1).quantize(Decimal("0.0001"), ROUND_UP)


def _require_fee(study: Study, rewards: int, charge: int) -> None:
    """Or Prolific would take more than the budget counts."""
    if study.budget is not None and (fee := missing_fee(study, rewards, charge)):
        raise Refused(f"Prolific charges more than the budget would count. On the Pay tab, set the fee to {fee}.")


def publish(study: Study, confirmed_price: int, user: User | None) -> None:
    """Spends money on Prolific, so it takes the price that the researcher has seen."""
    recruiter = refresh(study)
    if recruiter.status != UNPUBLISHED:
        raise Refused("The study has been published already.")
    _require_room(study, recruiter, recruiter.places)
    if price(recruiter, recruiter.places) != confirmed_price:
        raise Refused("The price has changed since you saw it. Look at it again.")
    _require_fee(study, recruiter.places * recruiter.reward, confirmed_price)
    _note(recruiter, account.client(recruiter).publish(recruiter.study_id))
    access.log(study, user, "publish_on_prolific", places=recruiter.places, price=money.to_text(confirmed_price))


def set_places(study: Study, total: int, user: User | None) -> None:
    recruiter = refresh(study)
    if recruiter.status != UNPUBLISHED:
        _require_room(study, recruiter, total)
        _require_fee(study, total * recruiter.reward, price(recruiter, total))
    _note(recruiter, account.client(recruiter).add_places(recruiter.study_id, total=total))
    access.log(study, user, "set_prolific_places", places=total)


def pause(study: Study, user: User | None) -> None:
    recruiter = recruiter_of(study)
    _note(recruiter, account.client(recruiter).pause(recruiter.study_id))
    access.log(study, user, "pause_on_prolific")


def resume(study: Study, user: User | None) -> None:
    recruiter = refresh(study)
    _require_room(study, recruiter, recruiter.places)
    _note(recruiter, account.client(recruiter).start(recruiter.study_id))
    access.log(study, user, "resume_on_prolific")


class Review(NamedTuple):
    submission: records.Submission
    sitting: Sitting | None

    @property
    def approvable(self) -> bool:
        sitting = self.sitting
        return bool(self.submission.status == AWAITING_REVIEW and sitting and sitting.earned and not sitting.payout_id)

    @property
    def uncounted(self) -> bool:
        """Prolific has paid a reward that no sitting here accounts for."""
        return self.submission.status == "APPROVED" and not (self.sitting and self.sitting.earned)

    @property
    def unpaid(self) -> bool:
        """The reward is earned here, but the submission has ended on Prolific without it."""
        sitting = self.sitting
        return bool(self.submission.forfeited and sitting and sitting.earned and not sitting.payout_id)


def submissions(study: Study) -> list[Review]:
    """Prolific's submissions, each with its sitting here. Notes the approvals that were made on Prolific."""
    recruiter = recruiter_of(study)
    found = account.client(recruiter).submissions(recruiter.study_id)
    ours = _sittings(study)
    paid = [ours[each.id] for each in found if each.status == "APPROVED" and each.id in ours]
    if news := [sitting for sitting in paid if not (sitting.approved and sitting.earned)]:
        _note_approved(recruiter, news)
        ours = _sittings(study)
    return [Review(submission, ours.get(submission.id)) for submission in found]


def _sittings(study: Study) -> dict[str, Sitting]:
    """By submission. Of those that share one, the one that holds the reward comes last."""
    return {s.submission: s for s in study.sittings.select_related("worker").order_by("reward", "id")}


def _note_approved(recruiter: Recruiter, paid: Sequence[Sitting]) -> None:
    with locked(recruiter.pool_id) as pool:
        for sitting in paid:
            sittings.note_approved(pool, Sitting.objects.get(pk=sitting.pk), recruiter.reward)
        states.review(pool)


def approve(study: Study, user: User | None, most: int = 50) -> tuple[int, int]:
    """Approve finished sittings, those of excluded workers too. Gives how many were approved and how many are left."""
    recruiter = recruiter_of(study)
    client = account.client(recruiter)
    waiting = [review for review in submissions(study) if review.approvable]
    for submission, sitting in waiting[:most]:
        assert sitting
        client.approve(submission.id)
        _note_approved(recruiter, [sitting])
        access.log(study, user, "approve_on_prolific", worker=sitting.worker.pseudonym)
    return len(waiting[:most]), len(waiting[most:])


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
    recruiter = recruiter_of(study)
    client, people = account.client(recruiter), participants(submissions(study))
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
    client = account.client(recruiter_of(study))
    known = [review.submission for review in submissions(study)]
    found = []
    for payment in payout.payments.select_related("worker").order_by("id")[:most]:
        theirs = [client.submission(s.id) for s in known if s.participant == payment.worker.platform_id]
        found.append((payment, [int(cents * money.CENT) for each in theirs for cents in each.bonus_cents]))
    return found
