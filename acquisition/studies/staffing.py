"""How many more people a study can keep busy. A sitting is paid in full however little it holds."""

import math
from collections import Counter, defaultdict

from django.db.models import F, Sum

from acquisition.campaigns import estimates
from acquisition.models import WRITE, Campaign
from acquisition.studies.sitting_sizes import Sizing
from hits.models import Assignment, Pool
from hits.recruiting import places, sittings

_ENDING = 0.15  # of a sitting: someone with less left will be gone before a newcomer is ready
_MOST_HITS = 30


def wanted(sizing: Sizing) -> int:
    """The further sittings that the tasks on offer would fill, or that their chains need to keep moving."""
    study, recruiter = sizing.study, sizing.recruiter
    free, left = places.free_by_kind(study), places.sittings_left(study)
    filled = math.ceil(sizing.sittings(free) - left)
    if not (free.total() and isinstance(study, Campaign) and (recruiter.work_minutes or recruiter.autopilot)):
        return max(filled, 0)
    here = list(sittings.under_way(study).select_related("worker"))
    staying = {each.worker.person for each in here if each.share_left(each.worker.done) > _ENDING}
    # One person alone would do a step of each chain and leave, so a team is kept together while there is work for it.
    unfilled = math.ceil(_sittings_ahead(study, sizing, free) - left)
    team = min(estimates.smallest_crowd(study) - len(here), unfilled)
    return max(filled, team, _for_one_verdict(study) - len(staying), _lacking(study, staying), 0)


def _sittings_ahead(campaign: Campaign, sizing: Sizing, free: Counter[str]) -> float:
    """For the tasks on offer, their judging, and the later rounds of their chains."""
    unstarted = places.unstarted_topics(campaign)
    started = campaign.chains.filter(end="").exclude(pk__in=unstarted.values("topic"))
    rounds = started.aggregate(left=Sum(campaign.rounds - F("round"), default=0))["left"]
    affordable = free[WRITE] // max(campaign.paraphrases_per_input, 1)
    rounds += min(unstarted.count(), affordable) * (campaign.rounds - 1)
    a_chain = estimates.effort(campaign, chains=1, workers=0, dispute=0).tasks
    chains = rounds / campaign.rounds + free[WRITE] / max(a_chain[WRITE], 1)
    return sizing.sittings({kind: chains * n + free[kind] * (kind != WRITE) for kind, n in a_chain.items()})


def _for_one_verdict(campaign: Campaign) -> int:
    """While texts are still to be written: a writer, and the judges if they agree."""
    if not campaign.hits.filter(kind=WRITE, open=True, topic__isnull=False, seats__gt=0).exists():
        return 0
    judges = min(campaign.vote_lead or campaign.max_votes, campaign.max_votes)
    return judges + (campaign.independence != Pool.Independence.NONE)


def _lacking(pool: Pool, here: set[str]) -> int:
    """The most people that one task needs beyond those here, who may have written its text or answered it already."""
    hits, barred = list(places.in_started_topics(pool)[:_MOST_HITS]), defaultdict(set)
    met = Assignment.objects.filter(hit__in=hits).exclude(state=Assignment.State.EXPIRED)
    for hit_id, person in met.values_list("hit", "worker__person"):
        barred[hit_id].add(person)
    for hit in hits if pool.independence != Pool.Independence.NONE else ():
        barred[hit.pk].update(hit.authors)
    return max((hit.seats - hit.taken - len(here - barred[hit.pk]) for hit in hits), default=0)
