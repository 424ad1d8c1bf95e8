"""The process in which a rehearsal runs. Its data folder is temporary, and holds the campaign's file."""

import json
import math
import sys
from collections import Counter
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from acquisition.campaigns import estimates
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import WRITE
from acquisition.models.study import Progress
from acquisition.reading import ReadError
from acquisition.setup import campaign_file
from acquisition.simulation import crowd
from acquisition.simulation.rehearsal import QUALITIES
from acquisition.studies import lifecycle
from acquisition.studies.sitting_sizes import Sizing
from hits.errors import Refused
from hits.models import Assignment, Hit, Recruiter
from hits.pay import money


def main() -> None:
    def say(**message: Any) -> None:
        print(json.dumps(message), flush=True)

    connection.cursor().execute("PRAGMA synchronous=OFF")  # nothing here needs to survive
    # Straight from the models, as going through the migrations would take longer than most rehearsals.
    settings.MIGRATION_MODULES = dict.fromkeys(app.label for app in apps.get_app_configs())
    call_command("migrate", run_syncdb=True, verbosity=0)
    try:
        with (settings.DATA_DIR / "campaign.json").open("rb") as file:
            copy = campaign_file.load(file, None)
        say(result=perform(copy, lambda share: say(progress=share), **json.loads(sys.argv[1])))
    except (Refused, ReadError) as error:
        say(refused=str(error))


def perform(
    copy: Campaign,
    progress: Progress,
    *,
    sources: int,
    workers: int,
    quality: str,
    seed: int,
    recruiter: dict[str, Any] | None = None,
    machines: int = 0,
) -> dict:
    """Run a draft that holds a sample of the real campaign's `sources`, and scale up what happened.

    `recruiter` has the terms of its platform's sittings, and `machines` is what its systems will probably cost.
    """
    sizing = Sizing(copy, Recruiter(**recruiter or {}))  # before simulated times can sway it
    budget, checked_meaning, sample = copy.budget, copy.meaning_check, copy.chains.count()
    crowd_size = max(workers, estimates.smallest_crowd(copy))
    changes = {"budget": None, "meaning_check": False, "declaration": "", "crowd_size": crowd_size}
    copy = lifecycle.update(copy, changes, None)
    copy = lifecycle.launch(copy, None)
    expected = estimates.effort(copy, chains=sample, workers=workers, dispute=estimates.PROBABLE_DISPUTE).total
    answers = copy.assignments.filter(state=Assignment.State.SUBMITTED)
    others = {temper: int(workers * share + 0.5) for temper, share in QUALITIES[quality].shares.items()}
    outcome = crowd.simulate(
        copy,
        crowd.Mix(careful=workers - sum(others.values()), **others),
        seed=seed,
        on_pass=lambda: progress(min(answers.count() / expected, 0.99)),
    )

    scale = sources / sample
    tasks, cost = _scaled(copy, scale)
    ends = Counter(copy.chains.values_list("end", flat=True))
    waiting = Counter(copy.hits.filter(ticket__isnull=False).values_list("kind", flat=True))
    notes, sittings, rewards = [], None, 0
    if recruiter:
        sittings = _sittings(copy, sizing, scale, outcome)
        rewards = sittings * money.with_fee(copy, sizing.recruiter.reward)
        cost += rewards
        notes.append(f"The cost holds about {sittings:,} sessions, worked out from the tasks that count.")
    if machines:
        cost += machines
        notes.append(f"No machine was called. The cost holds about {money.in_words(copy, machines)} for machines.")
    if sample < sources:
        notes.append(f"Rehearsed on the first {sample:,} of {sources:,} sources. Tasks and cost are scaled up to all.")
    if ends[""]:
        notes.append(
            f"It stalled with {outcome.workers - outcome.excluded} trusted workers, so tasks and cost cover only the "
            f"work up to the stall. These settings need {estimates.smallest_crowd(copy)} to be sure of finishing: "
            "recruit more people, or lower the votes, the rounds or the independence."
        )
    if budget is not None and cost > budget:
        notes.append(
            f"This is over the budget of {money.to_text(budget)} {copy.currency}, so the campaign would pause."
        )
    if checked_meaning:
        notes.append("The meaning check was left out. Each paraphrase that it flags takes more votes.")
    return {
        "origin": "simulated",
        "sources": sources,
        "sources_rehearsed": sample,
        "tasks": tasks.total,
        "tasks_by_kind": {kind: round(count) for kind, count in tasks.tasks.items()},
        "hours": tasks.hours(sizing.seconds),
        "cost": money.to_text(cost),
        "sittings": sittings,
        "rewards": money.to_text(rewards),
        "currency": copy.currency,
        "accepted": round(copy.sentences.filter(status=Sentence.Status.ACCEPTED).count() * scale),
        "excluded_workers": outcome.excluded,
        "chains_finished": ends[Chain.End.FINISHED],
        "chains_ended_early": sample - ends[Chain.End.FINISHED] - ends[""],
        "chains_stalled": ends[""],
        "stalled_hits": dict(waiting),
        "notes": notes,
    }


def _scaled(copy: Campaign, scale: float) -> tuple[estimates.Effort, int]:
    """Paid tasks and their cost. Probation is paid once a worker, however many sources there are."""
    answers = copy.assignments.filter(state=Assignment.State.SUBMITTED).order_by("id")
    tasks, gold_seen = dict.fromkeys(copy.kinds, 0.0), Counter[int]()
    for worker, kind, role in answers.values_list("worker", "hit__kind", "hit__role"):
        gold_seen[worker] += role == Hit.Role.GOLD
        tasks[kind] += 1 if role == Hit.Role.GOLD and gold_seen[worker] <= copy.gold_min_seen else scale
    effort = estimates.Effort({kind: round(count) for kind, count in tasks.items()})
    return effort, effort.cost(copy)


def _sittings(copy: Campaign, sizing: Sizing, scale: float, outcome: crowd.Outcome) -> int:
    """Paid visits: those that the work fills, those of excluded people, and the last ones, which are cut short."""
    counted = copy.assignments.filter(counted=True, hit__role=Hit.Role.WORK).values_list("hit__kind", flat=True)
    tasks = {kind: scale * n / (1 if kind == WRITE else 1 - copy.gold_rate) for kind, n in Counter(counted).items()}
    passing = max(outcome.workers - outcome.excluded, 1) / outcome.workers
    return math.ceil(sizing.sittings(tasks) / passing + estimates.smallest_crowd(copy))
