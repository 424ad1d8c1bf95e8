"""Everything that needs a study's researcher, with its remedy. To add one, add a row to `KINDS`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Sum
from django.template.defaultfilters import pluralize, timeuntil_filter
from django.utils import timezone

from acquisition.campaigns import estimates
from acquisition.jobs import steering
from acquisition.jobs.estimates import smallest_crowd
from acquisition.machines import systems
from acquisition.models import Campaign, Chain, Job, Study
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.reports import attention, reopening
from acquisition.steering import queues
from hits.models import Recruiter, Worker
from hits.models.payout import Bill
from hits.pay import money, outstanding
from hits.recruiting import brake
from hits.trust import gold
from hits.work import stalls
from scoring.meaning import MeaningUnavailable

_NO_MODEL = f"{MeaningUnavailable.__name__}: "
MOST_COUNTED = 1000
MOST_WORKERS_CHECKED = 100


class Trouble(NamedTuple):
    code: str
    cause: str
    remedy: str
    detail: str = ""  # an error's own words


class Kind(NamedTuple):
    """One row of `KINDS`.

    The home page shows `summary` for the studies that `find` picks. A study's own page shows what `explain` gives,
    which may take longer to work out, or else the summary.
    """

    code: str
    label: str = ""
    summary: str = ""
    remedy: str = ""  # follows the summary
    find: Callable[[Sequence[Study]], Iterable[int]] | None = None
    explain: Callable[[Any], Iterable[Trouble]] | None = None
    links: Sequence[tuple[str, str]] = ()  # the name of each route on which it is put right, and its label
    page: str = ""  # the route that the home page links to, if not the study's first tab
    applies_to: type | tuple[type, ...] = (Campaign, Job)


def troubles(study: Study) -> list[Trouble]:
    return [trouble for trouble, _ in with_links(study)]


def with_links(study: Study) -> list[tuple[Trouble, Sequence[tuple[str, str]]]]:
    kinds = [kind for kind in KINDS if isinstance(study, kind.applies_to)]
    return [(trouble, kind.links) for kind in kinds for trouble in _of_kind(kind, study)]


def _of_kind(kind: Kind, study: Study) -> Iterable[Trouble]:
    if kind.explain:
        return kind.explain(study)
    return [Trouble(kind.code, kind.summary, kind.remedy)] if kind.find and list(kind.find([study])) else []


def by_study(studies: Sequence[Study]) -> dict[int, list[Kind]]:
    """For the home page."""
    found: dict[int, list[Kind]] = {}
    for kind in KINDS:
        subjects = [study for study in studies if isinstance(study, kind.applies_to)]
        for pk in set(kind.find(subjects)) if kind.find else ():
            found.setdefault(pk, []).append(kind)
    return found


def _several(found: int, noun: str) -> str:
    return f"{'At least ' if found >= MOST_COUNTED else ''}{found:,} {noun}{pluralize(found)}"


def _nouns(study: Study) -> tuple[str, str]:
    """For the checks that jobs share: the study, and one of its topics."""
    return ("job", "pair") if isinstance(study, Job) else ("campaign", "chain")


def _meaning_model(campaign: Campaign) -> Iterator[Trouble]:
    if change := campaign.changes.filter(error__startswith=_NO_MODEL).order_by("topic").first():
        yield Trouble(
            "meaning_model",
            "The meaning model does not load, so new paraphrases wait.",
            "Put right what the error names, or turn the meaning check off. The chains then carry on by themselves.",
            change.error.removeprefix(_NO_MODEL),
        )


def _failures(study: Study) -> Iterator[Trouble]:
    topic = _nouns(study)[1]
    others = study.changes.exclude(error="").exclude(error__startswith=_NO_MODEL).order_by("topic")
    if change := others.first():
        chains = others.values("topic").distinct()[:MOST_COUNTED].count()
        yield Trouble(
            "failing",
            f"{_several(chains, topic)} cannot move, because background work fails.",
            "No answer is lost, and it is tried again. If this stays, pass the error to whoever runs the site.",
            f"{topic.capitalize()} {change.topic}: {change.error}",
        )


def _unattended(study: Study) -> Iterator[Trouble]:
    if attention.unattended([study]):
        start = (
            "that retold worker is running and reaches Redis" if settings.REDIS_URL else "that retold serve is running"
        )
        yield Trouble(
            "unattended",
            "Answers have waited over a minute for background work, so the figures lag and no new tasks follow.",
            f"Check {start}. No answer is lost: the {_nouns(study)[0]} catches up by itself.",
        )


def _braked(study: Study) -> Iterator[Trouble]:
    if study.brake and study.state != Study.State.FINISHED:
        yield Trouble(
            "brake",
            f"The brake is on, as money was going out for no accepted work. {brake.explanation(study)}",
            "Look at those workers, and for a faulty gold unit. If they may be one person, replace the worker link "
            "or use invitations. Then release the brake.",
        )


def _to_do(study: Study) -> Iterator[Trouble]:
    if study.state == Study.State.FINISHED and (left := list(outstanding.to_do(study))):
        yield Trouble("to_do", "The work is over, but something is left to do.", " ".join(left))


def _no_fee(study: Study) -> Iterator[Trouble]:
    if not study.fee and Recruiter.objects.filter(pool=study.pk, platform=Recruiter.Platform.PROLIFIC).exists():
        yield Trouble(
            "no_fee",
            "This study counts a fee of 0, so Prolific charges a third or more on top of what is shown as spent.",
            "Set the fee on the Pay tab.",
        )


def _over_budget(study: Study) -> Iterator[Trouble]:
    for bill in Bill.objects.filter(pool=study.pk, over_budget__gte=money.CENT):
        over = f"{money.to_text(bill.over_budget // money.CENT * money.CENT)} {study.currency}"
        yield Trouble("over_budget", f"Prolific charges {over} beyond the budget.", "Raise it to have that counted.")


def _budget(study: Study) -> Iterator[Trouble]:
    if study.reason == Study.Reason.BUDGET:
        raising = f"Raise the budget, which also resumes the {_nouns(study)[0]}, or close it and keep what you have."
        yield Trouble(
            "budget",
            f"The budget is used up: {money.to_text(study.spent)} of {money.to_text(study.budget or 0)} "
            f"{study.currency} is spent, and the rest pays for no more work.",
            "Much of it went to people whose work does not count. Find out why before you spend more."
            if study.brake or _mostly_wasted(study)
            else raising,
        )


def _mostly_wasted(study: Study) -> bool:
    lost = study.workers.filter(trust=Worker.Trust.UNTRUSTED).aggregate(pay=Sum(F("earned") + F("rewards"), default=0))
    return 2 * money.with_fee(study, lost["pay"]) > study.spent


def _stall(campaign: Campaign) -> Iterator[Trouble]:
    if waiting := stalls.stalled(campaign)[:MOST_COUNTED].count():
        yield Trouble(
            "stall",
            f"{_several(waiting, 'task')} cannot be done by anyone here: "
            "each worker wrote, answered, skipped or saw too much of what is left.",
            f"Bring in more people (these settings can need {estimates.smallest_crowd(campaign)}), "
            "or decide the stalled tasks on the votes in hand.",
        )


def _stalled_job(job: Job) -> Iterator[Trouble]:
    if waiting := steering.stalled(job)[:MOST_COUNTED].count():
        people = job.workers.exclude(trust=Worker.Trust.UNTRUSTED).values("person").distinct().count()
        yield Trouble(
            "stall",
            f"{_several(waiting, 'pair')} cannot be finished by anyone here: "
            "each worker has written, answered or skipped what is left.",
            f"These settings need at least {smallest_crowd(job)} people, and one more for each who skips; "
            f"{people} can work. Bring in more, or settle for the answers in hand.",
        )


def _reopened(campaign: Campaign) -> Iterator[Trouble]:
    ended = Chain.objects.filter(pk=OuterRef("topic")).exclude(end="")
    if waiting := list(queues.waiting(campaign).filter(Exists(ended)).only("topic", "subject")[:MOST_COUNTED]):
        yield Trouble(
            "reopened",
            f"In chains that had ended, votes are needed on {_several(len(waiting), 'paraphrase').lower()}: "
            f"{'; '.join(reopening.reasons(campaign, waiting))}.",
            "They are out of the corpus until then. Bring in another judge, or decide them on the votes in hand.",
        )


def _stranded(campaign: Campaign) -> Iterator[Trouble]:
    if chains := list(reopening.stranded(campaign).values_list("chain", flat=True)[:MOST_COUNTED]):
        why = "the campaign is closed" if campaign.closed else "the chain was ended, or the task given up or outranked"
        numbers = sorted(set(chains))
        yield Trouble(
            "lost_votes",
            f"{_several(len(chains), 'paraphrase')} lost the votes of a judge who no longer counts, and "
            f"{pluralize(len(chains), 'is,are')} out of the corpus. No new votes are asked for, as {why}.",
            "Rule on them yourself, or reinstate a judge who was excluded wrongly.",
            f"Chain{pluralize(len(numbers))} {', '.join(map(str, numbers[:10]))}{' and others' * (len(numbers) > 10)}",
        )


def _gold(campaign: Campaign) -> Iterator[Trouble]:
    if not campaign.uses_gold or campaign.state == Campaign.State.FINISHED:
        return
    busiest = campaign.workers.filter(gold_seen__gt=0).exclude(trust=Worker.Trust.UNTRUSTED).order_by("-gold_seen")
    unchecked = [
        worker.pseudonym
        for worker in busiest[:MOST_WORKERS_CHECKED]
        if not all(gold.unseen(campaign, worker, [kind]) for kind in (GRAMMAR, MEANING) if kind in campaign.kinds)
    ]
    if unchecked:
        yield Trouble(
            "gold_seen",
            "Some workers have seen all the gold for a kind of task, so that work of theirs goes unchecked.",
            "Add gold units, or turn clear verdicts into gold.",
            ", ".join(unchecked[:10]) + (" and others" if len(unchecked) > 10 else ""),
        )


def _writers(campaign: Campaign) -> Iterator[Trouble]:
    if not campaign.machine_writers or campaign.state == Campaign.State.FINISHED:
        return
    for writer in systems.writers(campaign).filter(dropped=False).exclude(error=""):
        soon = not writer.retry_at or writer.retry_at < timezone.now() + timedelta(minutes=1)
        when = "" if soon else f" in {timeuntil_filter(writer.retry_at)}"
        what = "has stopped" if writer.halted else f"gets no answer just now, and is tried again{when}"
        remedy = "People's chains go on. For the campaign to finish, put it right and save it, or drop it."
        if writer.waits_for and not writer.halted:
            what, remedy = "waits for money", "Raise the budget, and it goes on by itself. Or drop it."
        yield Trouble("writer", f"The machine writer “{writer.name}” {what}.", remedy, writer.error)


_PAY, _RECRUIT, _WORKERS = ("pay", "Open Pay"), ("recruiting", "Recruit"), ("workers", "See the workers")
_STALLED = ("stall", "Stalled", "Work is waiting that nobody here can do.")
_BRAKED = ("brake", "Braked", "Newcomers keep failing gold or withdrawing, so nobody new is let in.")
KINDS = (
    Kind(
        "restored",
        "Restored",
        "It pays nobody and calls nobody until an editor confirms the restore.",
        find=attention.restored,
        explain=lambda study: (),  # every page of the study says so already
    ),
    Kind(
        "unknown_payment",
        "Payment",
        "It is not known whether a payout went through.",
        "Compare it with Prolific, then mark it as paid or not paid.",
        attention.unknown_payment,
        links=[_PAY],
        page="pay",
    ),
    Kind("meaning_model", explain=_meaning_model, links=[("setup", "Open the set-up")], applies_to=Campaign),
    Kind(
        "failing",
        "Failing",
        "Background work fails, so some of the study cannot move.",
        find=attention.failing,
        explain=_failures,
    ),
    Kind(
        "unattended",
        "Unattended",
        "Answers have waited over a minute for background work.",
        find=attention.unattended,
        explain=_unattended,
    ),
    Kind(
        *_BRAKED,
        find=attention.braked,
        explain=_braked,
        links=[_WORKERS, ("gold", "See the gold"), _RECRUIT],
        applies_to=Campaign,
    ),
    Kind(*_BRAKED, find=attention.braked, explain=_braked, links=[_WORKERS, _RECRUIT], applies_to=Job),
    Kind(
        "autopilot",
        "Autopilot",
        "The autopilot cannot go on without you.",
        "People may not be recruited or paid. The study's Prolific page says why.",  # its words may name a person
        attention.stuck_autopilot,
        links=[("recruiting", "Open Recruiting")],
        page="recruiting",
    ),
    Kind(
        "places_open",
        "Places open",
        "The study could not be paused on Prolific, which may still send people.",
        "Pause it on Prolific's own site.",
        attention.places_open,
    ),
    Kind(
        "to_do",
        "To pay",
        "It has finished, and something is left to pay or review.",
        find=attention.finished_and_owing,
        explain=_to_do,
        links=[_PAY],
    ),
    Kind(
        "erased",
        "Erased, unpaid",
        "An erased person is still owed pay.",
        "Their id is kept until they have been paid.",
        attention.erased_and_unpaid,
        links=[_PAY],
        page="pay",
    ),
    Kind("no_fee", explain=_no_fee, links=[_PAY]),
    Kind(
        "over_budget",
        "Over budget",
        "Prolific charges more than the budget has room for.",
        find=attention.over_budget,
        explain=_over_budget,
        links=[_PAY],
    ),
    Kind(
        "budget",
        "Budget",
        "The budget is used up, so the study is paused.",
        find=attention.out_of_budget,
        explain=_budget,
        links=[("pay", "Open the budget")],
    ),
    Kind(
        *_STALLED,
        find=attention.stalled,
        explain=_stall,
        links=[("stalls", "See the stalled tasks"), _RECRUIT],
        applies_to=Campaign,
    ),
    Kind(*_STALLED, find=attention.stalled, explain=_stalled_job, applies_to=Job),
    Kind("reopened", explain=_reopened, links=[("stalls", "See the waiting tasks"), _RECRUIT], applies_to=Campaign),
    Kind("lost_votes", explain=_stranded, links=[("chains", "See the chains"), _WORKERS], applies_to=Campaign),
    Kind("gold_seen", explain=_gold, links=[("setup_pay", "Add gold")], applies_to=Campaign),
    Kind(
        "writer",
        "Machine writer",
        "It has stopped or keeps failing. Put it right, or drop it.",
        find=attention.failing_writer,
        explain=_writers,
        links=[("machines", "See the machines")],
        page="machines",
        applies_to=Campaign,
    ),
    Kind(
        "undelivered",
        "Not delivered",
        "The last message to a webhook or a researcher did not arrive.",
        "Check the receiver, or remove it.",
        attention.undelivered,
        links=[("notifications", "Open Notifications")],
        page="notifications",
    ),
)
