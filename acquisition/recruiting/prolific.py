"""Running a study on Prolific. Calls to its API stay outside the pool's lock, and may raise `ProlificError`."""

import math
from collections.abc import Sequence
from decimal import ROUND_UP, Decimal
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting import paying, ways_in
from acquisition.studies import lifecycle
from acquisition.studies.rewards import TASKS_A_MINUTE
from hits import money, payouts, platforms, sittings, states
from hits.errors import Refused
from hits.locking import locked, locked_again
from hits.models import Payment, Payout, Recruiter, Sitting
from hits.models._autopilot import Autopilot
from hits.models.worker import new_code
from hits.prolific import _permission, account, records
from hits.prolific.client import MAX_BONUSES, Draft, OutcomeUnknown, ProlificError

UNPUBLISHED, AWAITING_REVIEW = "UNPUBLISHED", "AWAITING REVIEW"
_ACTIVE, _PAUSED, _COMPLETED, _TIMED_OUT = "ACTIVE", "PAUSED", "COMPLETED", "TIMED-OUT"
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
    _save(recruiter, sealed_token=account.seal(token))
    access.log(study, user, "set_prolific_token")
    return owner


def forget_token(study: Study, user: User | None) -> None:
    recruiter = recruiter_of(study, with_study=False)
    _save(recruiter, sealed_token="")
    _permission.revoke(recruiter)
    access.log(study, user, "forget_prolific_token")


def price(recruiter: Recruiter, places: int) -> int:
    """What Prolific would charge, with its fee and VAT."""
    return math.ceil(account.client(recruiter).price(recruiter.reward // money.CENT, places)) * money.CENT


def _suggestions(study: Study) -> dict[str, Any]:
    """The places and minutes of a draft."""
    recruiter = recruiter_of(study, with_study=False)
    by_tasks = math.ceil((recruiter.tasks or 1) / TASKS_A_MINUTE)
    minutes = recruiter.work_minutes or recruiter.minutes or by_tasks
    return {"places": max(ways_in.places(study, recruiter).now, 1), "minutes": minutes}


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
        late_code=new_code(),
        repeat=recruiter.repeat,
        **details,
    )
    _require_minimum(study, recruiter.reward, draft.minutes)
    remote = account.client(recruiter).create_draft(draft)
    _require_currency(study, remote)
    _note(recruiter, remote)
    access.log(study, user, "create_prolific_draft", places=draft.places)


def _require_minimum(study: Study, reward: int, minutes: int) -> None:
    least = paying.LEAST_HOURLY.get(study.currency, 0)
    if reward * 60 < least * minutes:
        needed = math.ceil(least * minutes / 60 / money.CENT) * money.CENT
        raise Refused(
            f"Prolific's minimum is {money.to_text(least)} an hour, and piece rates and bonuses do not count towards "
            f"it. For {minutes} minutes, raise the reward to {money.to_text(needed)} in the platform's settings."
        )


def _require_currency(study: Study, remote: records.Study) -> None:
    if remote.currency not in ("", study.currency):
        raise Refused(
            f"That workspace on Prolific pays in {remote.currency}, but this study's currency is {study.currency}. "
            f"Use a project in a workspace that pays in {study.currency}."
        )


def discard_draft(study: Study, user: User | None) -> None:
    """Forget a study that was never published, so that its settings can change."""
    recruiter = refresh(study)
    if recruiter.status != UNPUBLISHED:
        raise Refused("The study has been published. Pause it instead.")
    _permission.revoke(recruiter)
    _save(recruiter, study_id="", status="", places=0)
    access.log(study, user, "discard_prolific_draft")


def refresh(study: Study) -> Recruiter:
    """The recruiter, with the status and places that its study has on Prolific now."""
    return _read(study)[0]


def _read(study: Study) -> tuple[Recruiter, records.Study]:
    recruiter = recruiter_of(study)
    remote = account.client(recruiter).study(recruiter.study_id)
    _note(recruiter, remote)
    reward = remote.reward_cents * money.CENT
    if reward != recruiter.reward and remote.currency in ("", study.currency):  # Prolific's is what people are paid
        with locked_again(study) as study:
            _save(recruiter, reward=reward)
            lifecycle.reprice(study)
            access.log(study, None, "reward_changed_on_prolific", reward=money.to_text(reward))
        if remote.status != UNPUBLISHED:
            _reviews(study, recruiter)
    return recruiter, remote


def _read_to_spend(study: Study) -> tuple[Recruiter, records.Study]:
    recruiter, remote = _read(study)
    _require_currency(study, remote)
    return recruiter, remote


def _send_repeat(study: Study) -> None:
    """Bring the study on Prolific in line with the recruiter's `repeat`."""
    recruiter, remote = _read(study)
    account.client(recruiter).change(remote, repeat=recruiter.repeat)


def _set_recruiter(study: Study, values: dict[str, Any], user: User | None) -> tuple[Recruiter, str]:
    """As `ways_in.set_recruiter`, with a warning if the study on Prolific could not be told of a new `repeat`."""
    before = ways_in.recruiter_of(study)
    recruiter = ways_in.set_recruiter(study, values, user)
    try:
        if before and before.repeat != recruiter.repeat and recruiter.can_verify:
            _send_repeat(study)
    except ProlificError as error:
        return recruiter, f"Prolific will learn whether people may come back when places are next opened. {error}"
    return recruiter, ""


def _require_room(study: Study, recruiter: Recruiter, places: int) -> None:
    """Prolific must not send people who would be turned away."""
    with locked_again(study) as study:
        lifecycle.reprice(study)
        if _permission.stance(study, recruiter) != Autopilot.Stance.RECRUIT:
            raise Refused("People would find no work. Launch or resume first, let people in, and release any brake.")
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
    """Spends money on Prolific, so it takes the price that the researcher has seen.

    With the recruiter's `autopilot` on, this also confirms the autopilot, with the budget as its cap.
    """
    recruiter, remote = _read_to_spend(study)
    if recruiter.status != UNPUBLISHED:
        raise Refused("The study has been published already.")
    _require_room(study, recruiter, recruiter.places)
    if price(recruiter, recruiter.places) != confirmed_price:
        raise Refused("The price has changed since you saw it. Look at it again.")
    _require_fee(study, recruiter.places * recruiter.reward, confirmed_price)
    _before_opening(recruiter, remote)
    _note(recruiter, account.client(recruiter).publish(recruiter.study_id))
    access.log(study, user, "publish_on_prolific", places=recruiter.places, price=money.to_text(confirmed_price))
    if cap := _cap_on_publishing(study, recruiter):
        with locked(study.pk):
            _permission.grant(recruiter, cap)
            access.log(study, user, "confirm_autopilot", cap=money.to_text(cap), at_once=_permission.AT_ONCE)


def _cap_on_publishing(study: Study, recruiter: Recruiter) -> int | None:
    unconfirmed = recruiter.autopilot and not _permission.in_force().filter(recruiter=recruiter).exists()
    return study.budget if unconfirmed else None


def _before_opening(recruiter: Recruiter, remote: records.Study) -> None:
    """Send `repeat`, and lift the limit on people at once that an autopilot, now off, has left behind."""
    retired = Autopilot.objects.filter(recruiter=recruiter, cap=None)
    account.client(recruiter).change(remote, repeat=recruiter.repeat, at_once=-1 if retired.exists() else None)
    retired.delete()


def set_places(study: Study, total: int, user: User | None) -> None:
    """More places also restart a published study that was paused, stopped or complete."""
    recruiter, remote = _read_to_spend(study)
    if recruiter.status != UNPUBLISHED:
        if total < remote.places:
            raise Refused(f"The study has {remote.places} places, and they can only go up. Pause it instead.")
        _require_room(study, recruiter, total)
        _require_fee(study, total * recruiter.reward, price(recruiter, total))
        _before_opening(recruiter, remote)
    _note(recruiter, account.client(recruiter).add_places(recruiter.study_id, total=total))
    access.log(study, user, "set_prolific_places", places=total)


def _require_status(recruiter: Recruiter, verb: str, *allowed: str, remedy: str = "") -> None:
    if recruiter.status not in allowed:
        raise Refused(f"The study on Prolific is {recruiter.status.lower()}, so it cannot be {verb}. {remedy}".strip())


def _halt(recruiter: Recruiter, halt: str) -> None:
    Autopilot.objects.filter(recruiter=recruiter).update(halt=halt, due_at=timezone.now())


def pause(study: Study, user: User | None) -> None:
    """The autopilot does not undo this."""
    recruiter = refresh(study)
    _require_status(recruiter, "paused", _ACTIVE)
    _note(recruiter, account.client(recruiter).pause(recruiter.study_id))
    _halt(recruiter, Autopilot.Halt.THEIRS)
    access.log(study, user, "pause_on_prolific")


def _stop(study: Study, user: User | None) -> None:
    """End recruiting there. Only more places start it again, and the autopilot adds none."""
    recruiter = refresh(study)
    _require_status(recruiter, "stopped", _ACTIVE, _PAUSED)
    _note(recruiter, account.client(recruiter).stop(recruiter.study_id))
    _halt(recruiter, Autopilot.Halt.THEIRS)
    access.log(study, user, "stop_on_prolific")


def resume(study: Study, user: User | None) -> None:
    """Start a paused study, or offer again the returned places of one that awaits review."""
    recruiter, remote = _read_to_spend(study)
    remedies = {_COMPLETED: "Add places to restart it.", UNPUBLISHED: "Publish it instead."}
    _require_status(recruiter, "resumed", _PAUSED, AWAITING_REVIEW, remedy=remedies.get(remote.status, ""))
    if remote.status == AWAITING_REVIEW and not _free_again(recruiter, _reviews(study, recruiter)):
        raise Refused("The study on Prolific is full or was stopped. Add places to restart it.")
    _require_room(study, recruiter, recruiter.places)
    _before_opening(recruiter, remote)
    _note(recruiter, account.client(recruiter).start(recruiter.study_id))
    _halt(recruiter, "")
    access.log(study, user, "resume_on_prolific")


def _free_again(recruiter: Recruiter, reviews: Sequence["Review"]) -> int:
    """The places of a study that filled up, which have come back since. One that was stopped early has none."""
    filled = sum(each._handed_in for each, _ in reviews) >= recruiter.places
    free = recruiter.places - sum(each.holds_a_place for each, _ in reviews)
    return max(free, 0) if filled and recruiter.status == AWAITING_REVIEW else 0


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
        return self.submission.status == _TIMED_OUT and self._owed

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


def submissions(study: Study) -> list[Review]:
    """Prolific's submissions, each with its sitting here. Notes what was approved or raised on Prolific."""
    return _reviews(study, refresh(study))


def _reviews(study: Study, recruiter: Recruiter) -> list[Review]:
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


def approve(study: Study, user: User | None, most: int = 50) -> tuple[int, int]:
    """Approve finished sittings, those of excluded workers too. Gives how many were approved and how many are left."""
    recruiter, remote = _read(study)
    waiting = _payable(remote, _reviews(study, recruiter))
    for review in waiting[:most]:
        access.log(study, user, "approve_on_prolific", worker=_pay(recruiter, remote, review).worker.pseudonym)
    return len(waiting[:most]), len(waiting[most:])


def _payable(remote: records.Study, reviews: Sequence[Review]) -> list[Review]:
    """Those who timed out come last, so that a refusal to take them holds nobody else up."""
    return [each for each in reviews if each.approvable] + [each for each in reviews if each.late and remote.late_code]


def _pay(recruiter: Recruiter, remote: records.Study, review: Review) -> Sitting:
    assert review.sitting
    client = account.client(recruiter)
    if review.late:
        client.hand_in(review.submission.id, remote.late_code)
    client.approve(review.submission.id)
    _note_approved(recruiter, [review.sitting])
    return review.sitting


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
