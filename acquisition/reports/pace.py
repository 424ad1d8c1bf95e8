"""How long a campaign will still take. Unlike the report, this depends on the clock."""

from datetime import timedelta
from typing import TypedDict

from django.db.models import Q
from django.utils import timezone

from acquisition.campaigns import estimates
from acquisition.models import WRITE, Campaign
from acquisition.reports.shapes import Completion, Report
from hits.models import Assignment, Worker
from hits.recruiting import sittings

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
    alone = estimates.without_machines(campaign)
    a_chain = estimates.effort(alone, chains=1, workers=0, dispute=estimates.PROBABLE_DISPUTE).tasks
    votes = sum(a_chain.values()) - a_chain[WRITE]
    sides = figures.get("systems", [])
    people, systems = sides[0] if sides else figures, sides[1:]
    tasks = a_chain[WRITE] * _to_write(people) + votes * _to_judge(campaign, people)
    tasks += votes * sum(_to_judge(campaign, side) for side in systems if side["kind"] == "writer")
    # Uploaded texts are all there from the start.
    alone.rounds = alone.paraphrases_per_input = 1
    a_text = estimates.effort(alone, chains=1, workers=0, dispute=estimates.PROBABLE_DISPUTE).tasks
    waiting = sum(side["statuses"]["pending"] for side in systems if side["kind"] == "uploaded")
    return round(tasks + waiting * (sum(a_text.values()) - a_text[WRITE]))


def _to_write(side: Completion) -> float:
    """In whole chains."""
    return sum(side["chains"].values()) * (1 - side["progress"])


def _to_judge(campaign: Campaign, side: Completion) -> float:
    """Where only the last round is judged, an open chain has all its votes ahead, however much is written."""
    return side["chains"]["open"] if campaign.validate == Campaign.Validate.END else _to_write(side)
