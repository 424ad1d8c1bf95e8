"""What keeps a campaign from moving just now, each with its remedy."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Sum
from django.template.defaultfilters import pluralize, timeuntil_filter
from django.utils import timezone

from acquisition._machines import systems
from acquisition.campaigns import estimates
from acquisition.models import Campaign, Chain, Job, Study
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.reports import _reopening
from acquisition.steering import queues
from hits import _brake, gold, money, outstanding, stalls
from hits.models import Recruiter, Worker
from hits.models.payout import Bill, Payee
from hits.prolific import _permission
from scoring.meaning import MeaningUnavailable

UNATTENDED = timedelta(minutes=1)
MOST_COUNTED = 1000
MOST_WORKERS_CHECKED = 100


class Trouble(NamedTuple):
    code: str
    cause: str
    remedy: str
    detail: str = ""  # an error's own words


def troubles(campaign: Campaign) -> list[Trouble]:
    checks = (
        _failures,
        _unattended,
        _braked,
        _autopilot,
        _paying,
        _budget,
        _stall,
        _reopened,
        _stranded,
        _gold,
        _writers,
    )
    return [trouble for check in checks for trouble in check(campaign)]


def _several(found: int, noun: str) -> str:
    return f"{'At least ' if found >= MOST_COUNTED else ''}{found:,} {noun}{pluralize(found)}"


def _nouns(study: Study) -> tuple[str, str]:
    """For the checks that jobs share: the study, and one of its topics."""
    return ("job", "pair") if isinstance(study, Job) else ("campaign", "chain")


def _failures(study: Study) -> Iterator[Trouble]:
    topic = _nouns(study)[1]
    failing = study.changes.exclude(error="")
    prefix = f"{MeaningUnavailable.__name__}: "
    if change := failing.filter(error__startswith=prefix).order_by("topic").first():
        yield Trouble(
            "meaning_model",
            "The meaning model does not load, so new paraphrases wait.",
            "Put right what the error names, or turn the meaning check off. The chains then carry on by themselves.",
            change.error.removeprefix(prefix),
        )
    others = failing.exclude(error__startswith=prefix).order_by("topic")
    if change := others.first():
        chains = others.values("topic").distinct()[:MOST_COUNTED].count()
        yield Trouble(
            "failing",
            f"{_several(chains, topic)} cannot move, because background work fails.",
            "No answer is lost, and it is tried again. If this stays, pass the error to whoever runs the site.",
            f"{topic.capitalize()} {change.topic}: {change.error}",
        )


def _unattended(study: Study) -> Iterator[Trouble]:
    if study.changes.filter(due_at__lt=timezone.now() - UNATTENDED).exists():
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
            f"The brake is on, as money was going out for no accepted work. {_brake.explanation(study)}",
            "Look at those workers, and for a faulty gold unit. If they may be one person, replace the worker link "
            "or use invitations. Then release the brake.",
        )


def _autopilot(study: Study) -> Iterator[Trouble]:
    if _permission.in_force().filter(recruiter__pool=study.pk, stuck=True).exists():
        yield Trouble(
            "autopilot",
            "The autopilot cannot go on without you, so people may not be recruited or paid.",
            "The study's Prolific page, under Recruiting, says why.",  # its words may name a person
        )


def _paying(study: Study) -> Iterator[Trouble]:
    if study.state == Study.State.FINISHED and (left := list(outstanding.to_do(study))):
        yield Trouble("to_do", "The work is over, but something is left to do.", " ".join(left))
    elif Payee.objects.filter(worker__pool=study.pk).exists():
        yield Trouble("erased", "An erased person is still owed pay.", "Their id is kept until it has been paid.")
    if _permission.left_open().filter(pool=study.pk).exists():
        yield Trouble("places_open", "The study could not be paused on Prolific.", "Pause it on Prolific's own site.")
    if not study.fee and Recruiter.objects.filter(pool=study.pk, platform=Recruiter.Platform.PROLIFIC).exists():
        yield Trouble(
            "no_fee",
            "This study counts a fee of 0, so Prolific charges a third or more on top of what is shown as spent.",
            "Set the fee on the Pay tab.",
        )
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


def _reopened(campaign: Campaign) -> Iterator[Trouble]:
    ended = Chain.objects.filter(pk=OuterRef("topic")).exclude(end="")
    if waiting := list(queues.waiting(campaign).filter(Exists(ended)).only("topic", "subject")[:MOST_COUNTED]):
        yield Trouble(
            "reopened",
            f"In chains that had ended, votes are needed on {_several(len(waiting), 'paraphrase').lower()}: "
            f"{'; '.join(_reopening.reasons(campaign, waiting))}.",
            "They are out of the corpus until then. Bring in another judge, or decide them on the votes in hand.",
        )


def _stranded(campaign: Campaign) -> Iterator[Trouble]:
    if chains := list(_reopening.stranded(campaign).values_list("chain", flat=True)[:MOST_COUNTED]):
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
        yield Trouble(
            "writer",
            f"The machine writer “{writer.name}” {what}.",
            "People's chains go on. For the campaign to finish, put it right and save it, or drop it.",
            writer.error,
        )
