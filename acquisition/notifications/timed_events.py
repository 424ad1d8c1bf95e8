"""Events that no transaction causes: a stall, the end of a trouble, and a payment whose process died."""

from django.db.models import Q

from acquisition.jobs import steering
from acquisition.models import Job, Study
from acquisition.studies import lifecycle
from hits import events
from hits.db.locking import locked_again
from hits.models import Change, Payout, Pool, Recruiter
from hits.models.event import Event
from hits.pay import payouts
from hits.work import stalls

_STALLED = (
    "Work is waiting that none of the people who were here last can do: each wrote, answered, skipped or saw too much "
    "of it. Bring in more people, or settle it on the answers in hand."
)


def look() -> None:
    """It writes only when something has changed."""
    _stalls()
    failing = Change.objects.filter(failures__gt=0).values("pool")
    for event in Event.objects.filter(kind=Event.Kind.FAILING, ongoing=True).exclude(pool__in=failing):
        events.end(event.pool_id, event.kind)
    for payout in filter(payouts.needs_a_person, Payout.objects.filter(state=Payout.State.SENDING)):
        payouts.announce_unknown(payout)


def _stalls() -> None:
    known = set(Event.objects.filter(kind=Event.Kind.STALLED, ongoing=True).values_list("pool", flat=True))
    for model in lifecycle.METHODS:
        for study in model._default_manager.filter(Q(state=Pool.State.RUNNING) | Q(pk__in=known)):
            if _is_stalled(study) != (study.pk in known):
                _note(study)


def _note(study: Study) -> None:
    with locked_again(study) as study:  # the first look took several queries, between which work went on
        if _is_stalled(study):
            events.begin(study.pk, Event.Kind.STALLED, _STALLED)
        else:
            events.end(study.pk, Event.Kind.STALLED)


def _is_stalled(study: Study) -> bool:
    """As the study's own page has it, except that an autopilot is given time to bring more people."""
    if not (steering.stalled(study) if isinstance(study, Job) else stalls.stalled(study)).exists():
        return False
    on_autopilot = Recruiter.objects.filter(pool=study.pk, autopilot=True).exists()
    return not (on_autopilot and stalls.active_workers(study).exists())
