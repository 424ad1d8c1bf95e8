"""A researcher's side of recruiting: invitations, the recruiter, and how many people the work needs."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.utils import timezone

from acquisition import downloads
from acquisition.accounts import access
from acquisition.models import Study
from acquisition.studies import lifecycle, staffing
from acquisition.studies.sitting_sizes import Sizing
from hits import states
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Bill, Invitation, Pool, Recruiter
from hits.pay import autopilot_permission, money
from hits.recruiting import platforms
from hits.recruiting.prolific.records import UNPUBLISHED

MOST_INVITATIONS = 10_000
PARAMETERS = ("id_parameter", "submission_parameter", "study_parameter")
RECRUITER_FIELDS = (
    *("enabled", "reward", "tasks", "minutes", "code", "finish_url", "redirect", "decline_code", "decline_url"),
    *("screen_out_code", "screen_out_reward", "screen_out_slots"),
    *(*PARAMETERS, "study_id"),
    *("work_minutes", "task_seconds", "repeat", "autopilot"),
)
_PROLIFIC_HOLDS = {"reward", "code", "decline_code", "study_id", *PARAMETERS}
_FIXED_ON_PUBLISHING = {"screen_out_code", "screen_out_reward"}


def invite(study: Study, labels: Sequence[str], user: User | None) -> list[Invitation]:
    """One link for each label. A label may be empty."""
    if not labels:
        raise Refused("Give a number of links, or one name a line.")
    if any(len(label) > 128 for label in labels):
        raise Refused("A name may have at most 128 characters. Put each on a line of its own.")
    with locked_again(study) as study:
        if study.anonymised_at:
            raise Refused("The study has been anonymised, and takes nobody new.")
        if study.invitations.count() + len(labels) > MOST_INVITATIONS:
            raise Refused(f"A study has at most {MOST_INVITATIONS:,} invitations. Use the worker link for more people.")
        access.log(study, user, "invite", count=len(labels))
        return Invitation.objects.bulk_create(Invitation(pool_id=study.pk, label=label) for label in labels)


def revoke(study: Study, ids: Collection[int] | None, user: User | None) -> int:
    """End these links, or all, where nobody has used them. A used one is its worker's way back in."""
    with locked_again(study) as study:
        unused = study.invitations.filter(worker=None)
        revoked, _ = (unused if ids is None else unused.filter(pk__in=ids)).delete()
        if not revoked:
            raise Refused(
                "No link was revoked: they have been used or revoked already. To stop a worker, exclude them."
            )
        access.log(study, user, "revoke_invitations", count=revoked)
    return revoked


def invitations_file(study: Study) -> StreamingHttpResponse:
    def lines() -> Iterator[dict[str, Any]]:
        for invitation in study.invitations.order_by("id"):
            yield {"label": invitation.label, "url": invitation.url, "used": invitation.worker_id is not None}

    return downloads.download(downloads.as_csv(lines(), ["label", "url", "used"]), f"{study.slug}-invitations.csv")


def recruiter_of(study: Pool) -> Recruiter | None:
    return Recruiter.objects.filter(pool=study.pk).first()


def set_recruiter(study: Study, values: dict[str, Any], user: User | None) -> Recruiter:
    """Change the recruiter, or make one from the preset of `values["platform"]`. Raises ValidationError."""
    with locked_again(study) as study:
        recruiter = recruiter_of(study)
        platform = values.get("platform", recruiter.platform if recruiter else "")
        if recruiter and platform != recruiter.platform:
            if recruiter.status or study.sittings.exists():
                raise ValidationError({"platform": "People have come, or may come, from the present platform."})
            if recruiter.sets_fee:
                lifecycle.set_fee(study, Decimal(0))
            recruiter.delete()
            recruiter = None
        recruiter = recruiter or _new_recruiter(study, platform)
        if values.get("work_minutes"):
            values = {"tasks": None, "minutes": None} | values
        changed = {name for name, value in values.items() if getattr(recruiter, name) != value}
        fixed = _PROLIFIC_HOLDS | (set() if recruiter.status == UNPUBLISHED else _FIXED_ON_PUBLISHING)
        if recruiter.status and (held := changed & fixed):
            raise ValidationError(dict.fromkeys(held, "The study on Prolific has this value, so it cannot change."))
        for name in changed:
            setattr(recruiter, name, values[name])
        _check(study, recruiter)
        if "study_id" in changed:
            recruiter.look_at = timezone.now()
            Bill.objects.filter(pool=study.pk).update(priced_reward=None)
        recruiter.save()
        if not recruiter.autopilot:
            autopilot_permission.revoke(recruiter)
        lifecycle.reprice(study)
        states.review(study)
        access.log(study, user, "set_recruiter", platform=platform, fields=sorted(changed))
    return recruiter


def _new_recruiter(study: Study, platform: str) -> Recruiter:
    """Prolific brings its fee, unless a researcher has set one. A clone may have the public rate already."""
    sets_fee = platform == Recruiter.Platform.PROLIFIC and study.fee in (0, platforms.PROLIFIC_FEE)
    if sets_fee:
        lifecycle.set_fee(study, platforms.PROLIFIC_FEE)
    return Recruiter(pool_id=study.pk, sets_fee=sets_fee, **platforms.preset(platform))


def _check(study: Study, recruiter: Recruiter) -> None:
    recruiter.full_clean()
    if recruiter.enabled:
        platforms.check_way_back(recruiter)
    if recruiter.autopilot and recruiter.platform != Recruiter.Platform.PROLIFIC:
        raise ValidationError({"autopilot": "Only Prolific has an autopilot."})
    if not (recruiter.tasks or recruiter.minutes or recruiter.work_minutes):
        raise ValidationError({"tasks": "Give the minutes of work, or else a number of tasks, of minutes, or both."})
    _check_seconds(study, recruiter.task_seconds)
    if recruiter.repeat and not recruiter.submission_parameter:
        raise ValidationError({"repeat": "Name the parameter that brings the id of one visit, to tell visits apart."})
    if recruiter.tasks and recruiter.tasks <= study.gold_min_seen:
        raise ValidationError({"tasks": f"Probation takes the first {study.gold_min_seen} tasks. Ask for more."})
    for name in ("reward", "screen_out_reward"):
        if getattr(recruiter, name) % money.CENT:
            raise ValidationError({name: "Platforms pay whole cents. Use at most two decimal places."})
    if recruiter.screen_out_code and recruiter.screen_out_code in (recruiter.code, recruiter.decline_code):
        raise ValidationError({"screen_out_code": "Use another code than those for completing and for declining."})
    if recruiter.platform == Recruiter.Platform.PROLIFIC and not recruiter.screen_out_code:
        recruiter.screen_out_reward = 0  # only that code pays it
    if recruiter.study_id and not recruiter.study_parameter:
        raise ValidationError({"study_parameter": "Name the parameter that brings the study's id."})
    if recruiter.decline_code and recruiter.decline_code == recruiter.code:
        raise ValidationError({"decline_code": "Use another code than the completion code."})


def _check_seconds(study: Study, seconds: Any) -> None:
    if seconds is None:
        return
    if not isinstance(seconds, dict) or not seconds.keys() <= set(study.priced_kinds):
        raise ValidationError({"task_seconds": f"Give seconds for some of these kinds: {', '.join(study.kinds)}."})
    if not all(type(each) in (int, float) and 1 <= each <= 3600 for each in seconds.values()):
        raise ValidationError({"task_seconds": "A task takes from 1 to 3,600 seconds."})


class Places(NamedTuple):
    by_work: int
    by_budget: int | None  # None is no limit

    @property
    def now(self) -> int:
        return self.by_work if self.by_budget is None else min(self.by_work, self.by_budget)


def affordable_places(study: Pool, recruiter: Recruiter) -> int | None:
    if study.budget is None or not recruiter.reward:
        return None
    return (study.budget - study.committed) // money.with_fee(study, recruiter.reward)


def places(study: Pool, recruiter: Recruiter) -> Places:
    """The further sittings that the tasks on offer now would fill. Their answers will bring more tasks."""
    if study.brake:
        return Places(0, affordable_places(study, recruiter))
    sizing = Sizing(study if isinstance(study, Study) else cast(Study, lifecycle.of_pool(study.pk)), recruiter)
    return Places(staffing.wanted(sizing), affordable_places(study, recruiter))
