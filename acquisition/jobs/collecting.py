"""Pairs that workers write, steered toward what the job has least of (Rus et al. 2014, section 5).

A HIT never changes once posted, so only a few are open at a time, each with the need of its moment.
"""

import random
from typing import cast

from django.db.models import Count

from acquisition.jobs import coverage
from acquisition.models import COLLECT, Job, JobPair
from hits.db.locking import needs_lock
from hits.payloads import Payload
from hits.work import board

FEWEST_OPEN = 10
# These two phenomena are defined by their rating and overlap.
_IMPLIED = {
    "high_overlap": {"rating_band": "low", "overlap_band": "high"},
    "low_overlap": {"rating_band": "high", "overlap_band": "low"},
}


@needs_lock
def top_up(job: Job) -> list[JobPair]:
    """Add the unwritten pairs that should be offered next."""
    if not job.collect or job.closed:
        return []
    states = dict(job.pairs.filter(collected=True).values_list("state").annotate(Count("id")))
    unwritten, made = states.get(JobPair.State.UNWRITTEN, 0), sum(states.values())
    room = min(
        job.collect - states.get(JobPair.State.READY, 0) - unwritten,
        max(FEWEST_OPEN, job.crowd_size or 0) - unwritten,
        2 * job.collect - made,  # so that a job whose every request is skipped still ends
    )
    if room <= 0:
        return []
    counts = coverage.count(job.pairs.exclude(state=JobPair.State.DROPPED))
    given = list(
        job.pairs.filter(collected=False, state=JobPair.State.READY).order_by("id").values_list("id", flat=True)
    )
    new = []
    for number in range(made, made + room):
        chance = random.Random(f"{job.slug} {number}")
        source = JobPair.objects.get(pk=chance.choice(given)).source if given and number % 2 else ""
        needed = _scarcest(counts, chance) if job.steer else {}
        new.append(
            JobPair(job=job, state=JobPair.State.UNWRITTEN, collected=True, key=str(number), source=source, **needed)
        )
    return JobPair.objects.bulk_create(new)


def _scarcest(counts: dict[str, dict[str, int]], chance: random.Random) -> dict[str, str]:
    """The rarest value of each facet, which is then counted as if it were written."""
    needed = {
        facet: min(chance.sample(list(tally), len(tally)), key=tally.__getitem__) for facet, tally in counts.items()
    }
    needed |= _IMPLIED.get(needed["phenomenon"], {})
    for facet, value in needed.items():
        counts[facet][value] += 1
    return needed


def request(pair: JobPair) -> Payload:
    """The payload that asks for an unwritten pair."""
    payload = {"input": pair.source} | {facet: getattr(pair, facet) for facet in coverage.FACETS}
    return cast(Payload, {name: value for name, value in payload.items() if value})


def take_in(job: Job, pair: JobPair, topic: board.Topic) -> None:
    """Set a collected pair's texts and state from its writer's answer."""
    key = board.Key(COLLECT)
    if answer := next(iter(topic.answers.get(key, ())), None):
        pair.source = topic.hits[key].payload.get("input") or answer.value.get("first", "")
        pair.paraphrase, pair.authors = answer.value.get("text", ""), [answer.person]
        pair.state = JobPair.State.READY if answer.counted and pair.paraphrase else JobPair.State.DROPPED
    elif job.closed or topic.given_up(key):
        pair.state = JobPair.State.DROPPED
