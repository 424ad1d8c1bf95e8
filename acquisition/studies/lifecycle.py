"""The life of a campaign or a job. The admin, REST and commands all come through here."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, Protocol, TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from acquisition.accounts import access
from acquisition.campaigns import method as campaigns
from acquisition.jobs import method as jobs
from acquisition.models import Campaign, Job, Member, Study
from acquisition.studies import questions, retention, rewards
from hits import states
from hits.db.locking import creating, locked_again, needs_lock
from hits.errors import Refused
from hits.models import Recruiter
from hits.models.pool import new_key
from hits.pay import autopilot_permission, money
from hits.recruiting import brake
from hits.texts import wording
from hits.work import late_answers

S = TypeVar("S", bound=Study)


class Method(Protocol):
    """What differs between the types of study. A module with these functions will do."""

    def check_settings(self, study: Any, /) -> None:
        """Raise ValidationError for settings that do not go together."""

    def default_texts(self, study: Any, /) -> dict[str, str]:
        """The consent text, instructions and questions that it starts with."""

    def topic_cost(self, study: Any, /) -> int:
        """What one topic will probably cost at most."""

    def obstacles(self, study: Any, /) -> list[str]:
        """Why it cannot launch, each with its remedy."""

    def start(self, study: Any, /) -> None:
        """Post the first HITs, under the lock."""

    def reconcile(self, study: Any, topics: Sequence[int], /) -> None:
        """Bring these topics up to date, and clear their Changes."""

    def wind_up(self, study: Any, /) -> None:
        """End what is unfinished when it is closed, under the lock."""

    def faults(self, study: Any, /) -> Iterator[str]:
        """Its own broken invariants."""


METHODS: dict[type[Study], Method] = {Campaign: campaigns, Job: jobs}


def method(study: Study) -> Method:
    return METHODS[type(study)]


def of_pool(pool_id: int) -> Study | None:
    found = (model._default_manager.filter(pk=pool_id).first() for model in METHODS)
    return next(filter(None, found), None)


def create(model: type[S], values: dict[str, Any], user: User | None) -> S:
    """`values` are model fields, with amounts in millionths, and optionally `texts`. Raises ValidationError."""
    values = model().implied(values) | values
    texts = values.pop("texts", {})
    study = model(**values)
    questions.check(study, [])
    _check(study)
    try:
        with transaction.atomic():
            study.save()
            with creating(study):
                _revise(study, method(study).default_texts(study), texts)
            if user:
                Member.objects.create(pool_id=study.pk, user=user, role=Member.Role.OWNER)
            access.log(study, user, "create")
    except IntegrityError:
        raise ValidationError({"slug": "This slug has just been taken. Choose another."}) from None
    return study


def update(study: S, values: dict[str, Any], user: User | None) -> S:
    """Change settings, as `create` takes them. Those that define the method freeze at launch."""
    with locked_again(study) as study:
        values = study.implied(values) | values
        changed = {name: value for name, value in values.items() if name != "texts" and getattr(study, name) != value}
        if frozen := [name for name in changed if study.is_frozen(name)]:
            raise ValidationError(dict.fromkeys(frozen, "This defines the method, so it froze at launch."))
        old_defaults, old_wording = method(study).default_texts(study), study.wording_id
        old_questions, old_days = study.questions, study.anonymise_after_days
        for name, value in changed.items():
            setattr(study, name, value)
        if "questions" in changed:
            questions.check(study, old_questions)
        retention.check(study, old_days)
        _check(study)
        study.save(update_fields=[*changed, "topic_cost"])
        if "fee" in changed:
            Recruiter.objects.filter(pool=study.pk).update(sets_fee=False)
        if changed.keys() & {"fee", "budget"}:
            autopilot_permission.wake(study.pk)
        # Texts that nobody has edited follow the task and the language.
        current = study.texts
        defaults = method(study).default_texts(study).items()
        follow = {k: text for k, text in defaults if current.get(k) in (None, old_defaults.get(k))}
        given = {k: text for k, text in values.get("texts", {}).items() if text != current.get(k)}
        _revise(study, follow, given)
        reprice(study)
        late_answers.pay_owed(study)
        states.review(study)
        if changed or study.wording_id != old_wording:
            access.log(study, user, "change_settings", fields=sorted([*changed, *given]))
    return study


@needs_lock
def set_fee(study: Study, fee: Decimal) -> None:
    """For the platform's own fee. A researcher's goes through `update`, and then stays."""
    study.fee = fee
    study.topic_cost = min(method(study).topic_cost(study), money.LARGEST)
    study.save(update_fields=["fee", "topic_cost"])


@needs_lock
def reprice(study: Study) -> None:
    """Call it after a change to the study's settings or to its recruiter."""
    if recruiter := Recruiter.objects.filter(pool=study.pk).first():
        rewards.reprice(study, recruiter, method(study).topic_cost)


def _check(study: Study) -> None:
    study.full_clean(exclude=["wording", "launched_at", "finished_at"], validate_constraints=False)
    if unknown := study.prices.keys() - set(study.priced_kinds):
        raise ValidationError({"prices": f"No task is of kind {min(unknown)!r}. Use {', '.join(study.kinds)}."})
    if study.budget is not None and study.budget < study.committed:
        raise ValidationError({"budget": f"{money.to_text(study.committed)} is already spent or promised."})
    method(study).check_settings(study)
    study.topic_cost = min(method(study).topic_cost(study), money.LARGEST)


def _revise(study: Study, defaults: dict[str, str], given: dict[str, str]) -> None:
    names = method(study).default_texts(study).keys()
    if unknown := given.keys() - names:
        raise ValidationError({"texts": f"There is no text {min(unknown)!r}. Use {', '.join(names)}."})
    wording.revise(study, defaults | given)


def launch(study: S, user: User | None) -> S:
    with locked_again(study) as study:
        states.launch(study)
        if obstacles := method(study).obstacles(study):
            raise Refused(" ".join(obstacles))
        method(study).start(study)
        reprice(study)
        states.review(study)
        access.log(study, user, "launch")
    return study


def pause(study: S, user: User | None) -> S:
    with locked_again(study) as study:
        states.pause(study)
        access.log(study, user, "pause")
    return study


def resume(study: S, user: User | None) -> S:
    with locked_again(study) as study:
        states.resume(study)
        access.log(study, user, "resume")
    return study


def close(study: S, user: User | None) -> S:
    with locked_again(study) as study:
        if study.closed:
            return study
        states.close(study)
        method(study).wind_up(study)
        access.log(study, user, "close")
    return study


def rotate_link(study: S, user: User | None) -> S:
    """The old link lets nobody new in. People who have joined carry on."""
    with locked_again(study) as study:
        study.key = new_key()
        study.save(update_fields=["key"])
        access.log(study, user, "rotate_link")
    return study


def _release_brake(study: S, user: User | None) -> S:
    with locked_again(study) as study:
        if not study.brake:
            raise Refused("The brake is not on.")
        brake.release(study)
        access.log(study, user, "release_brake")
    return study


MOVES = {
    "launch": launch,
    "pause": pause,
    "resume": resume,
    "close": close,
    "rotate-link": rotate_link,
    "release-brake": _release_brake,
}
