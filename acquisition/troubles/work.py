"""Work that does not move: stalls, verdicts that have lost votes, and background work that fails or does not run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from acquisition.campaigns import estimates
from acquisition.jobs import steering
from acquisition.jobs.estimates import smallest_crowd
from acquisition.models import CHECK, GRAMMAR, MEANING, Campaign, Chain, Job, Sentence, Study
from acquisition.troubles.finding import MOST_COUNTED, Words, among, several
from hits import events
from hits.db.locking import locked_again
from hits.models import Assignment, Change, Event, Hit, Pool, Recruiter, Worker
from hits.recruiting import places
from hits.work import stalls
from scoring.meaning import MeaningUnavailable

UNATTENDED = timedelta(minutes=1)
STALLS = Event.objects.filter(ongoing=True, kind=Event.Kind.STALLED)
FAILURES = Event.objects.filter(ongoing=True, kind=Event.Kind.FAILING)
_NO_MODEL = f"{MeaningUnavailable.__name__}: "
_STALLED = (
    "Work is waiting that none of the people who were here last can do: each wrote, answered, skipped or saw too much "
    "of it. Bring in more people, or settle it on the answers in hand."
)


def meaning_model(campaign: Campaign) -> Iterator[Words]:
    if change := campaign.changes.filter(error__startswith=_NO_MODEL).order_by("topic").first():
        yield Words(
            "The meaning model does not load, so new paraphrases wait.",
            "Put right what the error names, or turn the meaning check off. The chains then carry on by themselves.",
            change.error.removeprefix(_NO_MODEL),
        )


def failures(study: Study) -> Iterator[Words]:
    others = study.changes.exclude(error="").exclude(error__startswith=_NO_MODEL).order_by("topic")
    if change := others.first():
        chains = others.values("topic").distinct()[:MOST_COUNTED].count()
        yield Words(
            f"{several(chains, study.TOPIC)} cannot move, because background work fails.",
            "No answer is lost, and it is tried again. If this stays, pass the error to whoever runs the site.",
            f"{study.TOPIC.capitalize()} {change.topic}: {change.error}",
        )


def end_failures() -> None:
    for event in FAILURES.exclude(pool__in=Change.objects.filter(failures__gt=0).values("pool")):
        events.end(event.pool_id, event.kind)


def overdue(studies: Sequence[Study]) -> Iterable[int]:
    waiting = Change.objects.filter(pool=OuterRef("pk"), due_at__lt=timezone.now() - UNATTENDED)
    return among(studies, Pool.objects.filter(Exists(waiting)), "pk")


def unattended(study: Study) -> Iterator[Words]:
    if overdue([study]):
        start = (
            "that retold worker is running and reaches Redis" if settings.REDIS_URL else "that retold serve is running"
        )
        yield Words(
            "Answers have waited over a minute for background work, so the figures lag and no new tasks follow.",
            f"Check {start}. No answer is lost: the {study.NOUN} catches up by itself.",
        )


def stalled_campaign(campaign: Campaign) -> Iterator[Words]:
    if waiting := stalls.stalled(campaign)[:MOST_COUNTED].count():
        yield Words(
            f"{several(waiting, 'task')} cannot be done by anyone here: "
            "each worker wrote, answered, skipped or saw too much of what is left.",
            f"Bring in more people (these settings can need {estimates.smallest_crowd(campaign)}), "
            "or decide the stalled tasks on the votes in hand.",
        )


def stalled_job(job: Job) -> Iterator[Words]:
    if waiting := steering.stalled(job)[:MOST_COUNTED].count():
        people = job.workers.exclude(trust=Worker.Trust.UNTRUSTED).values("person").distinct().count()
        yield Words(
            f"{several(waiting, 'pair')} cannot be finished by anyone here: "
            "each worker has written, answered or skipped what is left.",
            f"These settings need at least {smallest_crowd(job)} people, and one more for each who skips; "
            f"{people} can work. Bring in more, or settle for the answers in hand.",
        )


def announce_stalls(model: type[Study], stalled: Callable[[Any], QuerySet[Hit]]) -> None:
    """As the study's own page has it, except that an autopilot is given time to bring more people."""

    def holds(study: Study) -> bool:
        autopilot = Recruiter.objects.filter(pool=study.pk, autopilot=True)
        return stalled(study).exists() and not (autopilot.exists() and stalls.active_workers(study).exists())

    known = set(STALLS.values_list("pool", flat=True))
    for study in model._default_manager.filter(Q(state=Pool.State.RUNNING) | Q(pk__in=known)):
        if holds(study) != (study.pk in known):
            with locked_again(study) as fresh:  # the first look took several queries, between which work went on
                if holds(fresh):
                    events.begin(study.pk, Event.Kind.STALLED, _STALLED)
                else:
                    events.end(study.pk, Event.Kind.STALLED)


def reopened(campaign: Campaign) -> Iterator[Words]:
    ended = Chain.objects.filter(pk=OuterRef("topic")).exclude(end="")
    hits = places.in_started_topics(campaign).filter(Exists(ended))
    if waiting := list(hits.only("topic", "subject")[:MOST_COUNTED]):
        yield Words(
            f"In chains that had ended, votes are needed on {several(len(waiting), 'paraphrase').lower()}: "
            f"{'; '.join(_reasons(campaign, waiting))}.",
            "They are out of the corpus until then. Bring in another judge, or decide them on the votes in hand.",
        )


def lost_votes(campaign: Campaign) -> Iterator[Words]:
    if chains := list(_stranded(campaign).values_list("chain", flat=True)[:MOST_COUNTED]):
        why = "the campaign is closed" if campaign.closed else "the chain was ended, or the task given up or outranked"
        numbers = sorted(set(chains))
        yield Words(
            f"{several(len(chains), 'paraphrase')} lost the votes of a judge who no longer counts, and "
            f"{pluralize(len(chains), 'is,are')} out of the corpus. No new votes are asked for, as {why}.",
            "Rule on them yourself, or reinstate a judge who was excluded wrongly.",
            f"Chain{pluralize(len(numbers))} {', '.join(map(str, numbers[:10]))}{' and others' * (len(numbers) > 10)}",
        )


def _reasons(campaign: Campaign, hits: Sequence[Hit]) -> list[str]:
    """Why these judging HITs are open, the commonest reason first."""
    found = dict.fromkeys((hit.subject for hit in hits), "a change in whose answers count has raised the question")
    ruled = campaign.actions.filter(verb__in=["overrule", "make_gold", "decide_task", "undo_ruling"])
    chains = {hit.topic for hit in hits}
    for action in ruled.filter(detail__chain__in=list(chains)).order_by("id"):
        if (paraphrase := action.detail.get("paraphrase")) in found:
            undone = action.verb == "undo_ruling"
            found[paraphrase] = "a ruling was undone" if undone else "a ruling has raised a new question"
    lost = Assignment.objects.filter(hit__in=[hit.pk for hit in hits], state=Assignment.State.SUBMITTED, counted=False)
    for paraphrase, withdrew, erased in lost.values_list("hit__subject", "worker__withdrawn_at", "worker__erased_at"):
        found[paraphrase] = f"a judge {'was erased' if erased else 'has withdrawn' if withdrew else 'was excluded'}"
    return [reason for reason, _ in Counter(found.values()).most_common()]


def _stranded(campaign: Campaign) -> QuerySet[Sentence]:
    """Paraphrases that had reached the vote on meaning, then lost a judge, and will get no other."""
    if not campaign.workers.filter(trust=Worker.Trust.UNTRUSTED).exists():
        return Sentence.objects.none()
    votes = Assignment.objects.filter(
        state=Assignment.State.SUBMITTED,
        hit__pool=campaign.pk,
        hit__topic=OuterRef("chain"),
        hit__subject=OuterRef("pk"),
    )
    lost = votes.filter(counted=False, hit__kind__in=[GRAMMAR, MEANING, CHECK])
    unjudged = campaign.sentences.filter(Exists(lost), status=Sentence.Status.UNJUDGED)
    on_meaning = votes.filter(hit__kind=campaign.task_for(MEANING))
    return unjudged.filter(Q(Exists(on_meaning)) | Q(equivalence_ruling=True))
