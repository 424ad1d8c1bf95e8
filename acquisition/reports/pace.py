"""How long a campaign will still take. Unlike the report, this depends on the clock."""

from datetime import timedelta
from typing import TypedDict

from django.db.models import Q
from django.utils import timezone

from acquisition.campaigns import estimates
from acquisition.models import Campaign
from acquisition.models.campaign import WRITE
from acquisition.reports.shapes import Report
from hits import sittings
from hits.models import Assignment, Worker

RECENT = timedelta(minutes=15)
GONE, SIMULATED_GONE = timedelta(minutes=5), timedelta(seconds=30)  # unseen for this long, a worker has left
MOST_TASKS, FEWEST_TASKS = 500, 5  # the pace is that of the latest tasks, at most and at least these


class TimeLeft(TypedDict):
    tasks: int
    tasks_per_hour: int | None
    seconds: int | None
    active_workers: int
    usable_workers: int
    smallest_crowd: int


def time_left(campaign: Campaign, figures: Report) -> TimeLeft:
    """`seconds` is None unless the campaign is running and people are at work. `figures` is its report."""
    now = timezone.now()
    latest = campaign.assignments.order_by("-id").values_list("state", "ended_at")[:MOST_TASKS]
    ends = [end for state, end in latest if state == Assignment.State.SUBMITTED and end and end > now - RECENT]
    usable = campaign.workers.exclude(trust=Worker.Trust.UNTRUSTED).filter(
        ~Q(way=Worker.Way.PLATFORM) | Q(pk__in=sittings.under_way(campaign).values("worker"))
    )
    lately = Q(seen_at__gt=now - SIMULATED_GONE) | Q(seen_at__gt=now - GONE, simulated=False)
    active = usable.filter(lately).exclude(wait__in=[Worker.Wait.BARRED, Worker.Wait.BUDGET]).count()
    moving = campaign.state == Campaign.State.RUNNING and active and len(ends) >= FEWEST_TASKS
    pace = len(ends) / max((now - min(ends)).total_seconds(), 1) if moving else None
    tasks = 0 if campaign.closed else _tasks_left(campaign, figures)
    return {
        "tasks": tasks,
        "tasks_per_hour": round(pace * 3600) if pace else None,
        "seconds": round(tasks / pace) if pace else None,
        "active_workers": active,
        "usable_workers": usable.count(),
        "smallest_crowd": estimates.smallest_crowd(campaign),
    }


def _tasks_left(campaign: Campaign, figures: Report) -> int:
    a_chain = estimates.effort(campaign, chains=1, workers=0, dispute=estimates.PROBABLE_DISPUTE).tasks
    to_write = figures["sources"] * (1 - figures["progress"])
    # Where only the last round is judged, an open chain has all its votes ahead, however much is written.
    to_judge = figures["chains"]["open"] if campaign.validate == Campaign.Validate.END else to_write
    return round(sum(tasks * (to_write if kind == WRITE else to_judge) for kind, tasks in a_chain.items()))
