"""Running a study on Prolific. Calls to its API stay outside the pool's lock, and may raise `ProlificError`."""

import math
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Study
from acquisition.recruiting import payments, ways_in
from acquisition.recruiting.prolific import billing, screening, submissions
from acquisition.recruiting.prolific.submissions import Review
from acquisition.studies import lifecycle
from hits.db import sealing
from hits.db.locking import locked, locked_again
from hits.errors import Refused
from hits.models import Autopilot, Bill, Recruiter
from hits.models.worker import new_code
from hits.pay import autopilot_permission, money
from hits.recruiting import platforms
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import Draft, ProlificError
from hits.recruiting.prolific.records import ACTIVE, AWAITING_REVIEW, COMPLETED, PAUSED, UNPUBLISHED

TASKS_A_MINUTE = 2  # assumed, to suggest the minutes of a sitting that is measured in tasks
APPROVED_AT_ONCE = 50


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


def note(recruiter: Recruiter, remote: records.Study) -> None:
    _save(recruiter, study_id=remote.id, status=remote.status, places=remote.places, **screening.terms(remote))


def set_token(study: Study, token: str, user: User | None) -> records.Account:
    """Store a token, if Prolific accepts it."""
    recruiter = recruiter_of(study, with_study=False)
    if study.anonymised_at:
        raise Refused("The study has been anonymised, so its sessions can no longer be matched with Prolific's.")
    owner = account.connect(token).check_token()
    _save(recruiter, sealed_token=sealing.seal(token))
    access.log(study, user, "set_prolific_token")
    _try_fee(study, recruiter)
    autopilot_permission.wake(study.pk)
    return owner


def _try_fee(study: Study, recruiter: Recruiter) -> None:
    """If Prolific does not say, the fee stays as it is. It is asked again before anything is bought."""
    with suppress(ProlificError):
        billing.learn_fee(study, recruiter)


def forget_token(study: Study, user: User | None) -> str:
    """Gives a warning if places that nobody will watch could not be paused first."""
    recruiter, warning = recruiter_of(study, with_study=False), ""
    unwatched = autopilot_permission.revoke(recruiter) or recruiter.pause == Recruiter.Pause.WANTED
    if recruiter.is_connected and (
        unwatched or autopilot_permission.stance(study, recruiter) != Autopilot.Stance.RECRUIT
    ):
        try:
            if refresh(study).status == ACTIVE:
                pause(study, user)
        except (ProlificError, Refused) as error:
            warning = f"The study could not be paused on Prolific, so pause it on Prolific's own site. {error}"
    _save(recruiter, sealed_token="", pause="", unreachable_since=None)
    access.log(study, user, "forget_prolific_token")
    return warning


def price(study: Study, recruiter: Recruiter, places: int) -> int:
    """What Prolific would charge now for these places and any screen-outs, with fee and VAT, to the nearest cent."""
    place = billing.place_price(study, recruiter, fresh=True)
    total = places * place + screening.slots(study, recruiter) * screening.price(recruiter, place)
    return round(total / money.CENT) * money.CENT


def suggestions(study: Study) -> dict[str, Any]:
    """The places and minutes of a draft."""
    recruiter = recruiter_of(study, with_study=False)
    return {"places": max(ways_in.places(study, recruiter).now, 1), "minutes": minutes_of(recruiter)}


def minutes_of(recruiter: Recruiter) -> int:
    return recruiter.work_minutes or recruiter.minutes or math.ceil((recruiter.tasks or 1) / TASKS_A_MINUTE)


def create_draft(study: Study, user: User | None, **details: Any) -> None:
    """`details` are the description, places, minutes, countries, languages and project of a `Draft`."""
    recruiter = recruiter_of(study, with_study=False)
    preset = platforms.preset(recruiter.platform)
    if recruiter.study_id:
        raise Refused("There is a study on Prolific already.")
    if not (recruiter.reward and recruiter.code):
        raise Refused("Prolific needs a reward and a completion code. Enter them in the platform's settings.")
    if any(getattr(recruiter, name) != preset[name] for name in ways_in.PARAMETERS):
        raise Refused("Set the parameters back to PROLIFIC_PID, SESSION_ID and STUDY_ID in the platform's settings.")
    draft = Draft(
        name=study.name,
        url=recruiter.url,
        reward_cents=recruiter.reward // money.CENT,
        completion_code=recruiter.code,
        no_consent_code=recruiter.decline_code,
        late_code=new_code(),
        repeat=recruiter.repeat,
        screen_out=screening.wanted(study, recruiter),
        **details,
    )
    require_minimum(study, recruiter.reward, draft.minutes)
    remote = account.client(recruiter).create_draft(draft)
    require_currency(study, remote)
    note(recruiter, remote)
    access.log(study, user, "create_prolific_draft", places=draft.places)
    _try_fee(study, recruiter)


def require_minimum(study: Study, reward: int, minutes: int) -> None:
    least = payments.LEAST_HOURLY.get(study.currency, 0)
    if reward * 60 < least * minutes:
        needed = math.ceil(least * minutes / 60 / money.CENT) * money.CENT
        raise Refused(
            f"Prolific's minimum is {money.to_text(least)} an hour, and piece rates and bonuses do not count towards "
            f"it. For {minutes} minutes, raise the reward to {money.to_text(needed)} in the platform's settings."
        )


def require_currency(study: Study, remote: records.Study) -> None:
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
    autopilot_permission.revoke(recruiter)
    _save(recruiter, study_id="", status="", places=0, pause="")
    Bill.objects.filter(pool=study.pk).update(priced_reward=None)
    access.log(study, user, "discard_prolific_draft")


def refresh(study: Study) -> Recruiter:
    """The recruiter, with the status and places that its study has on Prolific now."""
    return read(study)[0]


def read(study: Study) -> tuple[Recruiter, records.Study]:
    recruiter = recruiter_of(study)
    remote = account.client(recruiter).study(recruiter.study_id)
    note(recruiter, remote)
    reward = remote.reward_cents * money.CENT
    if reward != recruiter.reward and remote.currency in ("", study.currency):  # Prolific's is what people are paid
        with locked_again(study) as study:
            _save(recruiter, reward=reward)
            lifecycle.reprice(study)
            access.log(study, None, "reward_changed_on_prolific", reward=money.to_text(reward))
        if remote.status != UNPUBLISHED:
            submissions.read(study, recruiter)
    return recruiter, remote


def read_to_spend(study: Study) -> tuple[Recruiter, records.Study]:
    recruiter, remote = read(study)
    require_currency(study, remote)
    return recruiter, remote


def _require_room(study: Study, recruiter: Recruiter, places: int) -> None:
    """Prolific must not send people who would be turned away."""
    with locked_again(study) as study:
        lifecycle.reprice(study)
        if autopilot_permission.stance(study, recruiter) != Autopilot.Stance.RECRUIT:
            raise Refused("People would find no work. Launch or resume first, let people in, and release any brake.")
        unfilled = places - billing.places_filled(study)
        affordable = ways_in.affordable_places(study, recruiter)
        if affordable is not None and unfilled > affordable:
            raise Refused(f"The budget pays for {affordable} more sessions, not {unfilled}. Raise it first.")


def publish(study: Study, confirmed_price: int, user: User | None) -> None:
    """Spends money on Prolific, so it takes the price that the researcher has seen.

    With the recruiter's `autopilot` on, this also confirms the autopilot, with the budget as its cap.
    """
    recruiter, remote = read_to_spend(study)
    if recruiter.status != UNPUBLISHED:
        raise Refused("The study has been published already.")
    now = price(study, recruiter, recruiter.places)  # first, as it may correct the fee
    _require_room(study, recruiter, recruiter.places)
    if now != confirmed_price:
        raise Refused("The price has changed since you saw it. Look at it again.")
    billing.require_fee(study, recruiter)
    _before_opening(recruiter, screening.send(study, recruiter, remote))
    note(recruiter, account.client(recruiter).publish(recruiter.study_id))
    access.log(study, user, "publish_on_prolific", places=recruiter.places, price=money.to_text(confirmed_price))
    if cap := cap_on_publishing(study, recruiter):
        with locked(study.pk):
            autopilot_permission.grant(recruiter, cap)
            terms = {"cap": money.to_text(cap), "at_once": autopilot_permission.AT_ONCE, "bonuses": True}
            access.log(study, user, "confirm_autopilot", **terms)


def cap_on_publishing(study: Study, recruiter: Recruiter) -> int | None:
    unconfirmed = recruiter.autopilot and not autopilot_permission.in_force().filter(recruiter=recruiter).exists()
    return study.budget if unconfirmed else None


def _before_opening(recruiter: Recruiter, remote: records.Study) -> None:
    """Send `repeat`, and lift the limit on people at once that an autopilot, now off, has left behind."""
    retired = Autopilot.objects.filter(recruiter=recruiter, cap=None)
    account.client(recruiter).change(remote, repeat=recruiter.repeat, at_once=-1 if retired.exists() else None)
    retired.delete()
    Recruiter.objects.filter(pk=recruiter.pk, pause=Recruiter.Pause.WANTED).update(pause="")


def set_places(study: Study, total: int, user: User | None) -> None:
    """More places also restart a published study that was paused, stopped or complete."""
    recruiter, remote = read_to_spend(study)
    if recruiter.status != UNPUBLISHED:
        if total < remote.places:
            raise Refused(f"The study has {remote.places} places, and they can only go up. Pause it instead.")
        billing.learn_fee(study, recruiter)
        _require_room(study, recruiter, total)
        billing.require_fee(study, recruiter)
        _before_opening(recruiter, remote)
    note(recruiter, account.client(recruiter).add_places(recruiter.study_id, total=total))
    access.log(study, user, "set_prolific_places", places=total)


def _require_status(recruiter: Recruiter, verb: str, *allowed: str, remedy: str = "") -> None:
    if recruiter.status not in allowed:
        raise Refused(f"The study on Prolific is {recruiter.status.lower()}, so it cannot be {verb}. {remedy}".strip())


def _halt(recruiter: Recruiter, halt: str) -> None:
    Autopilot.objects.filter(recruiter=recruiter).update(halt=halt, due_at=timezone.now())
    _save(recruiter, pause="")


def pause(study: Study, user: User | None) -> None:
    """The autopilot does not undo this."""
    recruiter = refresh(study)
    if recruiter.status != PAUSED:  # the background may have paused it just now
        _require_status(recruiter, "paused", ACTIVE)
        note(recruiter, account.client(recruiter).pause(recruiter.study_id))
    _halt(recruiter, Autopilot.Halt.THEIRS)
    access.log(study, user, "pause_on_prolific")


def stop(study: Study, user: User | None) -> None:
    """End recruiting there. Only more places start it again, and the autopilot adds none."""
    recruiter = refresh(study)
    _require_status(recruiter, "stopped", ACTIVE, PAUSED)
    note(recruiter, account.client(recruiter).stop(recruiter.study_id))
    _halt(recruiter, Autopilot.Halt.THEIRS)
    access.log(study, user, "stop_on_prolific")


def resume(study: Study, user: User | None) -> None:
    """Start a paused study, or offer again the returned places of one that awaits review."""
    recruiter, remote = read_to_spend(study)
    if remote.status == ACTIVE:  # the background may have resumed it just now, or be about to pause it
        _require_room(study, recruiter, recruiter.places)
        _before_opening(recruiter, remote)
        return
    remedies = {COMPLETED: "Add places to restart it.", UNPUBLISHED: "Publish it instead."}
    _require_status(recruiter, "resumed", PAUSED, AWAITING_REVIEW, remedy=remedies.get(remote.status, ""))
    if remote.status == AWAITING_REVIEW and not submissions.free_again(recruiter, submissions.read(study, recruiter)):
        raise Refused("The study on Prolific is full or was stopped. Add places to restart it.")
    _require_room(study, recruiter, recruiter.places)
    _before_opening(recruiter, remote)
    note(recruiter, account.client(recruiter).start(recruiter.study_id))
    _halt(recruiter, "")
    access.log(study, user, "resume_on_prolific")


def review(study: Study) -> tuple[Recruiter, records.Study, list[Review]]:
    """Prolific's submissions, each with its sitting here. Notes what was approved, raised or charged there."""
    recruiter, remote = read(study)
    reviews = submissions.read(study, recruiter)
    billing.update(study, recruiter, remote, reviews)
    return recruiter, remote, reviews


def approve(study: Study, user: User | None) -> tuple[int, int]:
    """Approve finished sittings, those of excluded workers too. Gives how many were approved and how many are left."""
    recruiter, remote, reviews = review(study)
    waiting = submissions.payable(remote, reviews)
    for each in waiting[:APPROVED_AT_ONCE]:
        submissions.pay(recruiter, remote, each, user.username if user else "Retold")
    billing.update(study, recruiter, remote, reviews, bonuses=False)
    return len(waiting[:APPROVED_AT_ONCE]), len(waiting[APPROVED_AT_ONCE:])
