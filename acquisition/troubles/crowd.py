"""Troubles with who comes in, and with checking their work by gold."""

import math
from collections.abc import Iterator
from fractions import Fraction

from acquisition.campaigns import estimates
from acquisition.config import public_address
from acquisition.jobs import gold_units
from acquisition.models import WRITE, Campaign, Job, Study
from acquisition.troubles.finding import Estimate, Words, several
from hits.models import Recruiter, Worker
from hits.recruiting import brake
from hits.trust import gold
from hits.work import stalls, writing

MOST_WORKERS_CHECKED = 100


def braked(study: Study) -> Iterator[Words]:
    if study.brake and study.state != Study.State.FINISHED:
        yield Words(
            f"The brake is on, as money was going out for no accepted work. {brake.explanation(study)}",
            "Look at those workers, and for a faulty gold unit. If they may be one person, replace the worker link "
            "or use invitations. Then release the brake.",
        )


def gold_seen(campaign: Campaign) -> Iterator[Words]:
    if not campaign.uses_gold or campaign.state == Campaign.State.FINISHED:
        return
    busiest = campaign.workers.filter(gold_seen__gt=0).exclude(trust=Worker.Trust.UNTRUSTED).order_by("-gold_seen")
    unchecked = [
        worker.pseudonym
        for worker in busiest[:MOST_WORKERS_CHECKED]
        if not all(_is_checked(campaign, worker, kind) for kind in campaign.kinds if kind != WRITE)
    ]
    if unchecked:
        yield Words(
            f"Some workers have seen all the gold{' whose answer is no' if campaign.harvest_gold else ''} for a kind "
            "of task, so that work of theirs goes unchecked.",
            "Add gold units, or turn clear verdicts into gold.",
            ", ".join(unchecked[:10]) + (" and others" if len(unchecked) > 10 else ""),
        )


def _is_checked(campaign: Campaign, worker: Worker, kind: str) -> bool:
    """Harvested units that expect yes are plenty, but catch nobody who says yes to everything."""
    left = gold.unseen(campaign, worker, [kind])
    return any(card < 0 for card in left) if campaign.harvest_gold else bool(left)


def stopped_writers(campaign: Campaign) -> Iterator[Words]:
    stopped = campaign.workers.filter(writing.STOPPED).exclude(trust=Worker.Trust.UNTRUSTED).count()
    if stopped and stalls.stalled(campaign).filter(kind=WRITE).exists():
        yield Words(
            f"Texts are waiting to be written, and the writing of {several(stopped, 'worker')} is stopped.",
            "Bring in more people, or read their rejected texts and allow their writing.",
        )


def _kept_from_answers(campaign: Campaign) -> str:
    return (
        "Nobody who has seen a question's answer writes for it, so some people are kept from judging it. "
        f"That can take {estimates.smallest_crowd(campaign)} people"
    )


def too_few_for_answers(campaign: Campaign) -> Iterator[Words]:
    if campaign.guards_answers and campaign.paraphrases_per_input and campaign.state == Campaign.State.RUNNING:
        people = campaign.workers.exclude(trust=Worker.Trust.UNTRUSTED).values("person").distinct().count()
        if 0 < people < estimates.smallest_crowd(campaign):
            yield Words(f"{_kept_from_answers(campaign)}, and {people} can work so far.", "Bring in more people.")


def hidden_answers(campaign: Campaign, estimate: Estimate) -> Iterator[str]:
    guards = campaign.judge_columns and campaign.independence != Campaign.Independence.NONE
    if guards and campaign.paraphrases_per_input and campaign.crowd_size is None:
        yield f"{_kept_from_answers(campaign)}."


def late_verdicts(campaign: Campaign, estimate: Estimate) -> Iterator[str]:
    if campaign.validate == Campaign.Validate.END and campaign.rounds > 1 and campaign.paraphrases_per_input:
        yield (
            "No verdicts come until a chain's last round, so someone who writes junk is paid for it unnoticed. "
            "Read the texts as they come in, and stop such a person's writing on their page."
        )


def too_few_raters(job: Job, estimate: Estimate) -> Iterator[str]:
    if job.crowd_size is None and (smallest := estimate.smallest_crowd) > 1:
        writer = ", besides its writer" if smallest > job.raters else ""
        yield (
            f"Each pair needs {job.raters} different {'person' if job.raters == 1 else 'people'}{writer}, so with "
            f"fewer than {smallest} the job cannot finish. Enter the crowd size that you expect, or lower the raters."
        )


def short_probation(study: Study, estimate: Estimate) -> Iterator[str]:
    allowed = Fraction(str(study.gold_max_miss))
    if study.uses_gold and 0 < allowed * max(study.gold_min_seen, 1) < 1:
        yield (
            f"With {f'a probation of {study.gold_min_seen}' if study.gold_min_seen else 'no probation'}, one early "
            f"slip on gold excludes a worker. A probation of {math.ceil(1 / allowed)} or more forgives one."
        )


def gold_of_job(job: Job, estimate: Estimate) -> Iterator[str]:
    if not job.uses_gold and gold.units(job.pk).filter(open=True).exists():
        yield "Gold is uploaded but off, so nobody would be checked. Set a probation and a gold rate."
    elif not gold_units.shortfall(job):
        yield from short_probation(job, estimate)


def open_link(study: Study, estimate: Estimate) -> Iterator[str]:
    on_a_platform = Recruiter.objects.filter(pool=study.pk).exists()
    if any(study.prices.values()) and not on_a_platform:
        yield (
            "The worker link cannot tell one person from several: whoever clears their cookies starts again, and is "
            "paid again. The brake only limits the loss. If you know the people, send them invitations instead."
        )
    if (estimate.smallest_crowd > 1 or on_a_platform) and (warning := public_address.warning()):
        yield warning
